// The 68000 on Unicorn. Unicorn stays in supervisor mode and has only the flags; the host has the rest of SR.
#include <algorithm>
#include <bitset>

#include "m68000/execution.hpp"
#include "m68000/repairs.hpp"
#include "machines.hpp"
#include "unicorn/unicorn_machine.hpp"

namespace lockstep::cpu {
namespace m68000 {
namespace {

constexpr Address mirror_size = 1U << 24U;
constexpr Address prefetched = 4;
constexpr std::uint32_t branch_to_self = 0x60FE;
constexpr std::uint32_t line_a = 0xA000;
/// In a mirror that programs use only for its top 32 KiB.
constexpr Address stub_address = 0xFF7FFF00;
/// Unicorn's API cannot read the flags, so: move sr,d0; stop #$2700.
constexpr std::array<std::uint32_t, 4> stub_code{0x40C0, 0x4E72, 0x2700, 0x4E71};
/// Unicorn's names for its models are off by one: UC_CPU_M68K_M68000 is a 68020.
constexpr int model_68000 = 0;

class M68000 final : public UnicornMachine, private Bus {
public:
    explicit M68000(std::span<const Region> regions)
        : UnicornMachine(
              Kind::m68000, regions,
              {.word_size = 2, .stand_in = branch_to_self, .halt = line_a, .lazy_flags = true, .stub = stub_address}) {
        // Writing SR may swap stack pointers, so it goes first.
        ids_[0] = UC_M68K_REG_SR;
        values_[0] = &engine_sr_;
        for (std::size_t i = 0; i < 16; ++i) {
            ids_.at(i + 1) = (i < a0 ? UC_M68K_REG_D0 : UC_M68K_REG_A0) + static_cast<int>(i % 8);
            values_.at(i + 1) = &registers().at(i);
        }
    }

private:
    Engine start_engine() override {
        Engine engine = open_engine(UC_ARCH_M68K, 0, model_68000);
        mirrors_.reset();
        map_mirror(engine.get(), 0);
        map_mirror(engine.get(), stub_address);
        return engine;
    }

    bool must_check_reads() const override { return true; }

    // The bus has 24 lines. Mapping all 256 mirrors at the start would take 60 ms.
    bool map_mirror(uc_engine* engine, Address address) override {
        if (!mirrors_[address / mirror_size]) {
            mirrors_[address / mirror_size] = true;
            map(engine, address / mirror_size * mirror_size, mirror_size);
        }
        return true;
    }

    // The two words after an instruction may be fetched before it stores, or after.
    std::optional<Result> hazard(Address at, Use use, Address address, std::uint32_t size) override {
        const Address end = (address + size - at) % mirror_size;
        if (use != Use::write || end >= longest_instruction + prefetched + size || stepping()) {
            return std::nullopt;
        }
        const Flow own = decode(memory(), at).flow;
        const Flow next = decode(memory(), at + own.size).flow;
        const Address reach = next.continues ? prefetched : std::min(prefetched, next.size);
        if (own.continues && end > own.size && end < own.size + reach + size) {
            return refusal(at + own.size, rewrite_ahead);
        }
        return std::nullopt;
    }

    void put_registers() override {
        engine_sr_ = 0x2700 | (registers()[sr] & ccr_bits);
        uc_reg_write_batch(engine(), ids_.data(), values_.data(), 17);
    }

    void get_registers() override { uc_reg_read_batch(engine(), &ids_[1], &values_[1], 16); }

    void after_run(bool paused, Address pc) override {
        if (!paused) {
            return;
        }
        if (!hooked() || (pc != returns().own && pc != returns().callers)) {
            check(uc_emu_start(engine(), stub_address + 2 * stub_size, 0, 0, 0), "read the flags");
        }
        uc_reg_read(engine(), UC_M68K_REG_D0, &engine_sr_);
        registers()[sr] = (registers()[sr] & ~ccr_bits) | (engine_sr_ & ccr_bits);
    }

    Vetted vet(Address address) override {
        const Decoded decoded = decode(memory(), address);
        if (is_register_division(decoded.opcode)) {
            return {decoded.flow, Runner::either};
        }
        if (needs_repair(memory(), address, decoded)) {
            return {decoded.flow, Runner::host};
        }
        // A 68000 ignores these bits, to which later CPUs gave a meaning.
        for (const Operand& operand : decoded.operands) {
            if (operand.mode == Mode::indexed || operand.mode == Mode::pc_indexed) {
                disguise(operand.extension, peek(memory(), operand.extension, 2) & 0xF8FFU);
            }
        }
        if (decoded.operation == Operation::bit_immediate) {
            disguise(address + 2, peek(memory(), address + 2, 2) & 0xFFU);
        }
        return {decoded.flow, Runner::unicorn};
    }

    bool needs_host(Address pc) override { return !is_ordinary_division(peek(memory(), pc, 2), registers()); }

    std::uint32_t stub_word(Address offset) const override { return stub_code.at(offset / 2); }

    Address halted_at() override {
        Address pc = 0;
        uc_reg_read(engine(), UC_M68K_REG_PC, &pc);
        return pc;
    }

    std::optional<Result> run_on_host(Address& pc, bool single) override {
        const Address at = pc;
        const Decoded decoded = decode(memory(), at);
        if (!memory().contains(at, decoded.flow.size) && !exists(at, decoded.flow.size)) {
            return bad_access(at, Use::fetch, at + decoded.flow.size - 1);
        }
        if (!needs_repair(memory(), at, decoded)) {
            return refusal(at, "code that was changed as data after it first ran");
        }
        interpreter_.registers() = registers();
        interpreter_.pc() = at;
        std::uint64_t one = 1;
        const Result result = interpreter_.run(one);
        registers() = interpreter_.registers();
        pc = interpreter_.pc();
        if (result.stop == Stop::trap) {
            return result;
        }
        if (single) {
            return std::nullopt;
        }
        if ((registers()[sr] & trace_bit) != 0) {
            return cpu::trap(at, 9, "trace exception");
        }
        if (decoded.operation == Operation::stop) {
            return refusal(at, "stop waits for an interrupt");
        }
        return std::nullopt;
    }

    std::optional<Result> pass_return_address(Address address, Address entry) override {
        return store(entry, registers()[sp] -= 4, 4, address);
    }

    std::optional<Result> fetch(Address /*at*/, Address address, std::uint32_t& word) override {
        word = peek(memory(), address, 2);
        return std::nullopt;
    }

    std::optional<Result> read(Address at, Address address, unsigned width, std::uint32_t& value) override {
        value = 0;
        for (unsigned i = 0; i < width; ++i) {
            value = value << 8U | byte(address + i);
        }
        return check_read(at, address, width);
    }

    std::optional<Result> write(Address at, Address address, unsigned width, std::uint32_t value) override {
        return store(at, address, width, value);
    }

    bool aligned(Address address, std::uint32_t size) const override { return size == 1 || address % 2 == 0; }
    Result misaligned(Address at, Use /*use*/, Address address) const override { return address_error(at, address); }

    // The host runs every instruction that can raise one.
    Result exception(Address at, std::uint32_t number) override {
        return refusal(at, "Unicorn raised exception " + std::to_string(number) + ", which a 68000 would not");
    }

    Interpreter interpreter_{*this};
    std::array<int, 17> ids_{};
    std::array<void*, 17> values_{};
    std::uint32_t engine_sr_ = 0;
    std::bitset<256> mirrors_;
};

}  // namespace
}  // namespace m68000

std::unique_ptr<Machine> open_m68000(std::span<const Region> regions) {
    return std::make_unique<m68000::M68000>(regions);
}

}  // namespace lockstep::cpu
