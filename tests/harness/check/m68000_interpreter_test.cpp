// The interpreter alone, on the vectors that `cpu-test` runs on Unicorn.
#include "cpu/m68000_interpreter.hpp"

#include <gmock/gmock.h>

#include "formats/cpu_vectors.hpp"
#include "support/outside_files.hpp"

namespace lockstep::testing {
namespace {

/// Without mapped memory, everything comes here.
class M68000Interpreter : public ::testing::Test, protected cpu::m68000::Bus {
protected:
    static constexpr cpu::Address lines = 0xFFFFFF;

    std::optional<cpu::Result> fetch(cpu::Address at, cpu::Address address, std::uint32_t& word) override {
        return read(at, address, 2, word);
    }

    std::optional<cpu::Result> read(cpu::Address /*at*/, cpu::Address address, unsigned width,
                                    std::uint32_t& value) override {
        for (unsigned i = 0; i < width; ++i) {
            value = value << 8U | memory[(address + i) & lines];
        }
        return std::nullopt;
    }

    std::optional<cpu::Result> write(cpu::Address /*at*/, cpu::Address address, unsigned width,
                                     std::uint32_t value) override {
        for (unsigned i = width; i-- > 0; value >>= 8U) {
            written.push_back((address + i) & lines);
            memory[written.back()] = static_cast<std::uint8_t>(value);
        }
        return std::nullopt;
    }

    bool is_exact(cpu::m68000::Interpreter& tried, const CpuVector& vector) {
        for (const auto& [address, value] : vector.after.ram) {
            memory[address] = 0;  // Unless the case says otherwise.
        }
        for (const auto& [address, value] : vector.before.ram) {
            memory[address] = value;
        }
        written.clear();
        tried.registers() = vector.before.registers;
        tried.pc() = vector.before.pc;
        std::uint64_t one = 1;
        const cpu::Result result = tried.run(one);
        if (vector.exception != 0 || result.stop == cpu::Stop::trap) {
            return result.vector == vector.exception;
        }
        return tried.registers() == vector.after.registers && tried.pc() == vector.after.pc &&
               std::ranges::all_of(vector.after.ram, [&](auto byte) { return memory[byte.first] == byte.second; }) &&
               std::ranges::all_of(written, [&](cpu::Address address) { return vector.after.ram.contains(address); });
    }

    void expect_exact(const std::filesystem::path& file, std::size_t count) {
        cpu::m68000::Interpreter mapped(*this);
        mapped.map(0, memory, true);
        std::size_t cases = 0;
        std::vector<std::string> wrong;
        read_cpu_vectors(file, [&](const CpuVector& vector) {
            ++cases;
            if (!is_exact(interpreter, vector) || !is_exact(mapped, vector)) {
                wrong.push_back(vector.name);
            }
        });
        EXPECT_EQ(cases, count);
        EXPECT_THAT(wrong, ::testing::IsEmpty());
    }

    std::vector<std::uint8_t> memory = std::vector<std::uint8_t>(lines + 1);
    std::vector<cpu::Address> written;
    cpu::m68000::Interpreter interpreter{*this};
};

TEST_F(M68000Interpreter, IsExactOnOurOwnVectors) {
    expect_exact("tests/cpu/vectors/m68000.jsonl.gz", 335);
}

TEST_F(M68000Interpreter, IsExactOnThePublicVectors) {
    SKIP_WITHOUT_SHARED("cpu-vectors");
    expect_exact(shared("cpu-vectors/m68000/m68000.jsonl.gz"), 25'400);
}

TEST_F(M68000Interpreter, TakesOnlyAnInterruptAboveItsMask) {
    constexpr std::size_t sp = 15;
    constexpr std::size_t sr = 16;
    write(0, 0x78, 4, 0x2000);
    write(0, 0x2000, 2, 0x4E73);  // rte
    interpreter.registers()[sp] = 0x8000;
    interpreter.registers()[sr] = 0x2404;
    interpreter.pc() = 0x1000;
    interpreter.add_breakpoint(0x1000);

    interpreter.interrupt(4);
    EXPECT_EQ(interpreter.pc(), 0x1000);
    interpreter.interrupt(6);
    EXPECT_EQ(interpreter.pc(), 0x2000);
    EXPECT_EQ(interpreter.registers()[sr], 0x2604);

    std::uint64_t budget = 10;
    EXPECT_EQ(interpreter.run(budget).stop, cpu::Stop::exit);
    EXPECT_EQ(budget, 9);
    EXPECT_EQ(interpreter.registers()[sr], 0x2404);
    EXPECT_EQ(interpreter.registers()[sp], 0x8000);
}

}  // namespace
}  // namespace lockstep::testing
