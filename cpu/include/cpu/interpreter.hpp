// A fast VR4300 for whole programs. It has no interrupts, TLB or caches, and keeps no log.
//
//     cpu::Interpreter cpu;
//     cpu.load(0x80001000, code);
//     cpu.stop_at(0x80001040);
//     std::uint64_t budget = 1'000'000;
//     const cpu::Result result = cpu.run(0x80001000, budget);
//
// Nothing that a guest does crashes or hangs the host. It belongs to one thread at a time.
#pragma once

#include <optional>

#include "cpu/machine.hpp"

namespace lockstep::cpu {

class Interpreter {
public:
    /// All its memory. The uncached segment mirrors it.
    static constexpr Region ram{0x80000000, 0x800000, true};

    /// Memory starts zeroed, and registers at Register::initial.
    Interpreter();
    ~Interpreter();
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;

    /// The host may change data through this, but code only through `load`.
    Memory& memory();
    const Memory& memory() const;
    void load(Address address, std::span<const std::uint8_t> bytes);

    /// The 32 general registers. The first must stay zero.
    std::span<std::uint64_t, 32> general();
    /// The low halves of all registers, as a Machine has them. FCSR's flags and causes change only by `ctc1`.
    Registers registers() const;
    void set_registers(const Registers& registers);

    /// From now on, `cvt.s.d` rounds toward zero whatever FCSR says, as it does on the Wii's Virtual Console.
    void narrow_toward_zero();

    /// From now on, a run that reaches this instruction, other than as a delay slot, ends before it.
    void stop_at(Address address);

    /// Runs until a breakpoint (Stop::exit, with its address in `at`), a trap, a refusal, or the first branch past the
    /// budget. It takes the instructions that it ran off the budget.
    Result run(Address entry, std::uint64_t& budget);
    /// The same, but it passes a breakpoint at `entry`.
    Result resume(Address entry, std::uint64_t& budget);

    /// Where a console takes an exception for a floating-point operation or an overflowing sum, Mupen64 goes on, and so
    /// does a run. This is the first such trap since it was last asked.
    std::optional<Result> take_passed_trap();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace lockstep::cpu
