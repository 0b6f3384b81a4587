// What the console needs of a CPU, from either of the two that it can run on.
#pragma once

#include "console.hpp"
#include "cpu/machine.hpp"

namespace lockstep::games::sm64 {

class Processor {
public:
    enum Register : std::uint8_t { v0 = 2, v1, a0, a1, a2, a3, sp = 29, ra = 31, f12 = 46, f14 = 48 };

    /// A run ends here, with Stop::exit, when the routine that it began with returns. No program has code there.
    static constexpr cpu::Address return_address = 0x800002F4;

    virtual ~Processor() = default;

    virtual cpu::Memory& memory() = 0;
    virtual void load(cpu::Address address, std::span<const std::uint8_t> bytes) = 0;

    virtual std::uint32_t get(Register number) = 0;
    virtual void set(Register number, std::uint32_t value) = 0;
    virtual cpu::Registers registers() const = 0;
    virtual void set_registers(const cpu::Registers& registers) = 0;

    // As in cpu::Interpreter.
    virtual void stop_at(cpu::Address address) = 0;
    virtual cpu::Result run(cpu::Address entry, std::uint64_t& budget) = 0;
    virtual cpu::Result resume(cpu::Address entry, std::uint64_t& budget) = 0;
    virtual std::optional<cpu::Result> take_passed_trap() = 0;
    virtual void narrow_toward_zero() = 0;
};

std::unique_ptr<Processor> open_processor(Emulator emulator);

}  // namespace lockstep::games::sm64
