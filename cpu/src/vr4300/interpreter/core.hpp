// The interpreter's state, and the operations that it makes of instructions. Each operation ends by calling the next,
// which an optimising compiler makes a jump. Fuel runs out often enough that the stack stays small without that.
#pragma once

#include <array>
#include <optional>

#include "cpu/interpreter.hpp"
#include "vr4300/decode.hpp"
#include "vr4300/registers.hpp"

namespace lockstep::cpu::vr4300::threaded {

static_assert(std::endian::native == std::endian::little, "loads, stores and the FPU's pairs assume it");

struct Core;
struct Op;

/// Gives the operation that the run is to go on with, or null once it has ended.
using Handler = const Op* (*)(Core& core, const Op* op, std::uint8_t* ram, std::int64_t fuel);

struct Op {
    Handler run = nullptr;
    std::uint8_t d = 0;  ///< The result's register.
    std::uint8_t s = 0;
    std::uint8_t t = 0;
    std::uint8_t cost = 0;   ///< The instructions of its block up to here, which leaving the block pays for.
    std::int32_t value = 0;  ///< A constant, an address, or the distance in bytes to another operation.
};

/// Beside the general registers, HI and LO.
enum Slot : std::uint8_t { discarded = lo + 1, held_s, held_t, fpu_condition, slot_count };

/// Why the operations have given up control.
enum class Event : std::uint8_t { breakpoint, jump, link, writes_code, bad_read, bad_write, trap, refusal };

struct Core {
    std::array<std::uint64_t, slot_count> r{};
    std::array<std::uint32_t, 32> f{};
    std::uint32_t status = 0;  ///< FCSR, but for its condition.
    bool usual_status = true;  ///< The host's arithmetic fits it.
    bool narrows_toward_zero = false;
    std::int64_t fuel = 0;

    const Op* ops = nullptr;
    /// For each word of memory, the index of the block that starts there, or 0.
    const std::uint32_t* entries = nullptr;
    /// For each word of memory, whether a block was made from it.
    const bool* is_code = nullptr;

    Event event = Event::breakpoint;
    const Op* at = nullptr;
    Address address = 0;  ///< What it jumped to or used.

    const Op* passed_at = nullptr;
    int passed_vector = 0;
    std::string_view passed_cause;

    void set_status(std::uint32_t fcsr_value) {
        status = fcsr_value & fcsr_bits & ~condition;
        r[fpu_condition] = (fcsr_value & condition) != 0 ? 1 : 0;
        usual_status = (status & (rounding_bits | enable_bits | flush_to_zero)) == (flush_to_zero | enabled(invalid));
    }
    std::uint32_t whole_status() const { return status | (r[fpu_condition] != 0 ? condition : 0); }

    void pass_trap(const Op* op, int vector, std::string_view cause) {
        if (passed_at == nullptr) {
            passed_at = op;
            passed_vector = vector;
            passed_cause = cause;
        }
    }

    const Op* leave(Event why, const Op* op, std::int64_t fuel_left, Address used = 0) {
        event = why;
        at = op;
        address = used;
        fuel = fuel_left;
        return nullptr;
    }
};

constexpr std::uint64_t widen(std::uint32_t word) {
    return static_cast<std::uint64_t>(static_cast<std::int32_t>(word));
}

constexpr std::uint32_t low(std::uint64_t value) {
    return static_cast<std::uint32_t>(value);
}

/// Of an address in either segment. It is not below the size of memory if the address is outside.
constexpr std::uint32_t ram_offset(Address address) {
    return (address - Interpreter::ram.at) & ~0x20000000U;
}

constexpr bool is_in_ram(std::uint32_t offset, std::uint32_t alignment) {
    return (offset & (~(Interpreter::ram.size - 1) | (alignment - 1))) == 0;
}

[[gnu::always_inline]] inline const Op* run_next(Core& core, const Op* op, std::uint8_t* ram, std::int64_t fuel) {
    return op[1].run(core, op + 1, ram, fuel);
}

/// A step's `run` does the usual case of an operation. If it cannot, it changes nothing, and `otherwise` takes over.
/// This handler does one for each of several operations in a row.
template <class Step, class... Later>
[[gnu::always_inline]] inline const Op* run_steps(Core& core, const Op* op, std::uint8_t* ram, std::int64_t fuel) {
    if (!Step::run(core, *op, ram)) {
        return Step::otherwise(core, op, ram, fuel);
    }
    if constexpr (sizeof...(Later) == 0) {
        return run_next(core, op, ram, fuel);
    } else {
        return run_steps<Later...>(core, op + 1, ram, fuel);
    }
}

/// A step that only changes registers.
template <auto Action>
struct Perform {
    static bool run(Core& core, const Op& op, std::uint8_t* /*ram*/) {
        Action(core, op);
        return true;
    }
    static constexpr Handler otherwise = run_next;
};

template <auto Action>
constexpr Handler perform = run_steps<Perform<Action>>;

/// An operation that ends the run.
template <Event Why>
const Op* halt(Core& core, const Op* op, std::uint8_t* /*ram*/, std::int64_t fuel) {
    return core.leave(Why, op, fuel - op->cost, static_cast<Address>(op->value));
}

/// A write to register zero goes elsewhere.
constexpr std::uint8_t result_slot(std::uint32_t number) {
    return number == 0 ? std::uint8_t{discarded} : static_cast<std::uint8_t>(number);
}

constexpr Op make_op(Handler run, std::uint32_t d, std::uint32_t s, std::uint32_t t, std::uint32_t value = 0) {
    return {run, static_cast<std::uint8_t>(d),    static_cast<std::uint8_t>(s), static_cast<std::uint8_t>(t),
            0,   static_cast<std::int32_t>(value)};
}

// Each gives nothing for an instruction that is not of its kind, or that is refused.
std::optional<Op> integer_op(Word instruction);
std::optional<Op> transfer_op(Word instruction);
std::optional<Op> fpu_op(Word instruction);

/// Gives runs of common operations one handler. Each keeps its place, so any of them can still be jumped to.
void fuse(std::span<Op> block);

Op constant_op(std::uint32_t to, std::uint32_t value);
Op copy_op(std::uint32_t to, std::uint32_t from);

}  // namespace lockstep::cpu::vr4300::threaded
