// One interface to the three CPUs.
//
//     auto machine = cpu::open(cpu::Kind::m68000, {{{0, 0x1000, false}, {0xFF0000, 0x10000, true}}});
//     machine->load(0x200, code);
//     machine->registers()[machine->architecture().stack_pointer] = 0xFFFE00;
//     const cpu::Result result = machine->call({.entry = 0x200});
//
// Nothing that a guest does crashes or hangs the host. A machine belongs to one thread at a time.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cpu/architecture.hpp"
#include "cpu/memory.hpp"

namespace lockstep::cpu {

inline constexpr std::uint64_t default_budget = 1'000'000;

/// The machine supplies the return address (on the stack, or in `ra`). After a return with a balanced stack, of either
/// kind, the stack pointer reads as it did before the call.
struct Call {
    Address entry = 0;
    std::span<const Address> exits;         ///< Reaching one of these ends the call before the instruction there runs.
    bool from_subroutine = false;           ///< Puts a second return address under the first (68000 and Z80).
    std::uint64_t budget = default_budget;  ///< Instructions.
};

enum class Stop {
    returned,
    returned_past_caller,  ///< It dropped its own return address and used the second.
    exit,
    trap,     ///< The real CPU would take an exception, or the code left the machine's memory.
    refused,  ///< The emulator cannot run this instruction exactly.
    budget,
};

struct Result {
    Stop stop = Stop::returned;
    std::size_t exit = 0;  ///< Index into Call::exits.
    Address at = 0;        ///< The instruction that trapped or was refused.
    int vector = -1;       ///< The CPU's own number for the exception, if it has one.
    std::string cause;     ///< For a trap or a refusal: "division by zero".
};

struct WrittenByte {
    Address address;  ///< In the form in which its region was given, whichever mirror the code used.
    std::uint8_t before;
};

/// One way out of a conditional branch, call or return.
struct BranchOutcome {
    Address branch;
    bool taken;

    auto operator<=>(const BranchOutcome&) const = default;  // NOLINT(*-use-nullptr,*-bool-conversion): generated.
};

struct Access {
    Address address;  ///< As in WrittenByte.
    std::uint32_t size;
};

struct Step {
    Address address;
    std::vector<Access> reads;  ///< Data only.
    std::vector<Access> writes;
    Registers after;
};

struct Path {
    std::vector<Step> steps;  ///< The routine's own instructions, in the order in which they ran.
    Result result;
};

/// What one instruction did.
struct Stepped {
    Result result;     ///< Stop::budget if it ran to its end.
    Address next = 0;  ///< Where the CPU would go on.
    int t_states = 0;  ///< Z80 only.
};

class Machine {
public:
    virtual ~Machine() = default;

    virtual const Architecture& architecture() const = 0;
    virtual Memory& memory() = 0;
    virtual const Memory& memory() const = 0;

    /// Copies bytes into memory, and forgets whatever was known of code there.
    virtual void load(Address address, std::span<const std::uint8_t> bytes) = 0;

    /// What the next call starts with, and afterwards what it left. Undefined after a trap, refusal or used-up budget.
    virtual Registers& registers() = 0;

    virtual Result call(const Call& call) = 0;

    /// The same call, slowly, with every instruction listed.
    virtual Path trace(const Call& call) = 0;

    /// Runs one instruction, with its delay slot if it has one, and supplies no return address.
    virtual Stepped step(Address address) = 0;

    /// Each byte that the last call wrote, its return addresses included, in order. A byte may occur more than once;
    /// its first entry has the value from before the call.
    virtual std::span<const WrittenByte> written() const = 0;
    virtual void undo_writes() = 0;

    /// Each outcome seen since forget_coverage, once, in the order of discovery.
    virtual std::span<const BranchOutcome> coverage() const = 0;
    virtual void forget_coverage() = 0;

    /// For benchmarks, as their baseline. From now on calls run as fast as the emulator alone can: there is no budget,
    /// trace, coverage or list of written bytes, and nothing is trapped. Only for calls that are known to end well.
    virtual void remove_hooks() = 0;

    /// What the Z80's `in` reads; 0xFF until this is called. The other CPUs have no ports.
    virtual void connect_ports(std::function<std::uint8_t(std::uint16_t port)> read) = 0;
    virtual void watch_ports(std::function<void(std::uint16_t port, std::uint8_t value)> write) = 0;
};

/// Memory starts zeroed, and registers at Register::initial. Throws std::invalid_argument for regions that overlap
/// or that the CPU cannot address, and std::runtime_error if the emulator does not start.
std::unique_ptr<Machine> open(Kind kind, std::span<const Region> regions);

}  // namespace lockstep::cpu
