// Random code must not harm the host, and must end the same way in blocks, step by step, and whatever ran before.
#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>
#include <tuple>

#include "cpu/disassembly.hpp"
#include "cpu/guest.hpp"

namespace lockstep::cpu {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr std::uint32_t candidate_size = 12;

/// A machine whose code is writable, straddles a page, and for odd seeds ends at an odd address.
class RandomGuest {
public:
    RandomGuest(const Layout& layout, std::uint32_t seed)
        : layout_(layout),
          random_(seed),
          size_(seed % 2 == 0 ? 0x2000 : 0x17FD),
          machine_(open(layout.kind,
                        std::array{Region{layout.code, size_, true}, Region{layout.code + 0x2000, 0x1000, false}})) {
        const std::vector<Bytes> pool = instructions_that_run();
        Bytes program;
        while (program.size() < size_) {
            const Bytes piece = next() % 40 == 0 ? candidate() : pool.at(next() % pool.size());
            starts_.push_back(layout.code + static_cast<Address>(program.size()));
            program.insert(program.end(), piece.begin(), piece.end());
        }
        machine_->load(layout.code, std::span(program).first(size_));
    }

    Machine& machine() { return *machine_; }

    Address random_address() { return layout_.code + next() % size_ / layout_.word_size * layout_.word_size; }

    /// An entry, and an exit a few instructions on.
    std::pair<Address, Address> random_stretch() {
        const std::size_t first = next() % starts_.size();
        return {starts_[first], starts_[(first + next() % 30) % starts_.size()]};
    }

    Registers random_registers() {
        Registers registers{};
        const Architecture& architecture = machine_->architecture();
        std::ranges::transform(architecture.registers, registers.begin(), [&](const Register& each) {
            const std::uint32_t value = next() % 8 == 0 ? next() >> (next() % 32) : random_address();
            return (each.initial & ~each.free_bits) | (value & each.free_bits);
        });
        registers.at(architecture.stack_pointer) = random_address();
        return registers;
    }

    Bytes contents() const {
        const auto bytes = machine_->memory().bytes(layout_.code, size_);
        return {bytes.begin(), bytes.end()};
    }

private:
    std::uint32_t next() { return static_cast<std::uint32_t>(random_()); }

    /// Small operands, and for MIPS the FPU and three registers, come as often as anything else.
    Bytes candidate() {
        const std::array<std::uint32_t, 4> mips{next(), next() & 0xFFFF003C,
                                                0x46000000 | (next() & 0x003EF7BF & next()), next() & 0x03FFF83F};
        Program words{layout_.kind == Kind::vr4300 ? mips.at(next() % mips.size()) : next()};
        while (words.size() * layout_.word_size < candidate_size) {
            words.push_back(next() & (next() % 2 == 0 ? 0x3E : ~0U));
        }
        return bytes_of(words, layout_.word_size);
    }

    /// Pure noise would trap at once.
    std::vector<Bytes> instructions_that_run() {
        const Address end = layout_.code + size_ - candidate_size;
        for (Address at = layout_.code; at < end; at += candidate_size) {
            machine_->load(at, candidate());
        }
        std::vector<Bytes> pool;
        for (Address at = layout_.code; at < end; at += candidate_size) {
            machine_->registers() = random_registers();
            const Stepped stepped = machine_->step(at);
            machine_->undo_writes();
            if (stepped.result.stop == Stop::budget && machine_->memory().contains(stepped.next, 1)) {
                const auto bytes = machine_->memory().bytes(at, disassemble(*machine_, at).size);
                pool.emplace_back(bytes.begin(), bytes.end());
            }
        }
        machine_->forget_coverage();
        return pool;
    }

    Layout layout_;
    std::mt19937 random_;
    std::uint32_t size_;
    std::unique_ptr<Machine> machine_;
    std::vector<Address> starts_;
};

/// Stop, place, vector, registers, a hash of memory, coverage.
using Ending = std::tuple<Stop, Address, int, std::vector<std::uint32_t>, std::size_t, std::vector<BranchOutcome>>;

std::string listing(const Machine& machine, const Path& path) {
    std::string text;
    for (const Step& step : path.steps) {
        text += disassemble(machine, step.address).text + '\n';
    }
    return text;
}

Ending finish(RandomGuest& guest, const Result& result) {
    Machine& machine = guest.machine();
    const Bytes contents = guest.contents();
    const std::size_t defined =
        result.stop == Stop::returned || result.stop == Stop::exit ? machine.registers().size() : 0;
    Ending ending{result.stop,
                  result.at,
                  result.vector,
                  {machine.registers().begin(), machine.registers().begin() + defined},
                  std::hash<std::string>()({contents.begin(), contents.end()}),
                  {machine.coverage().begin(), machine.coverage().end()}};
    machine.undo_writes();
    machine.forget_coverage();
    return ending;
}

void try_random_code(const Layout& layout) {
    const char* asked = std::getenv("LOCKSTEP_RANDOM_PROGRAMS");
    const auto programs = static_cast<std::uint32_t>(asked == nullptr ? 4 : std::stoul(asked));
    std::map<Stop, std::uint32_t> stops;
    for (std::uint32_t seed = 0; seed < programs; ++seed) {
        RandomGuest guest(layout, seed);
        Machine& machine = guest.machine();
        const Bytes contents = guest.contents();
        for (int round = 0; round < 100; ++round) {
            SCOPED_TRACE(testing::Message() << "seed " << seed << ", round " << round);
            const Registers registers = guest.random_registers();
            const auto [entry, exit] = guest.random_stretch();
            const std::array exits{exit, guest.random_address()};
            const Call call{.entry = entry, .exits = exits, .budget = 200};
            const auto start = [&]() -> Machine& {
                machine.registers() = registers;
                return machine;
            };
            const Result result = start().call(call);
            const Ending first = finish(guest, result);
            ASSERT_EQ(guest.contents(), contents);
            ASSERT_THAT(result.cause, testing::Not(testing::HasSubstr("Unicorn")));
            ASSERT_EQ(finish(guest, start().call(call)), first) << result;
            // One instruction at a time, a rewrite is never too close.
            const Path path = start().trace(call);
            const Ending stepped = finish(guest, path.result);
            if (result.cause.find("just ahead") == std::string::npos) {
                ASSERT_EQ(stepped, first) << listing(machine, path);
            }
            ++stops[result.stop];
            survey(machine, exits, {});
        }
    }
    EXPECT_GT(stops[Stop::exit], programs * 10);
    EXPECT_GT(stops[Stop::trap], programs * 10);
}

TEST(RandomCode, M68000) {
    try_random_code(m68000_layout);
}

TEST(RandomCode, Vr4300) {
    try_random_code(vr4300_layout);
}

TEST(RandomCode, Z80) {
    try_random_code(z80_layout);
}

}  // namespace
}  // namespace lockstep::cpu
