#include "vr4300/interpreter/integers.hpp"

#include <functional>
#include <limits>
#include <utility>

namespace lockstep::cpu::vr4300::threaded {
namespace {

__extension__ using u128 = unsigned __int128;
__extension__ using s128 = __int128;

/// Its second operand is a register or a constant, and the other of the two is zero.
template <class Signed, bool Subtracts>
void checked_sum(Core& core, const Op& op) {
    const auto a = static_cast<Signed>(core.r[op.s]);
    const auto b = static_cast<Signed>(core.r[op.t] + static_cast<u64>(op.value));
    Signed sum = 0;
    if (Subtracts ? __builtin_sub_overflow(a, b, &sum) : __builtin_add_overflow(a, b, &sum)) {
        core.pass_trap(&op, integer_overflow, "integer overflow");
    }
    core.r[op.d] = static_cast<u64>(sum);
}

template <class Number>
u64 to_register(Number number) {
    return static_cast<u64>(static_cast<std::make_signed_t<Number>>(number));
}

template <class Number, class Product>
void multiply(Core& core, const Op& op) {
    const Product product = Product{static_cast<Number>(core.r[op.s])} * static_cast<Number>(core.r[op.t]);
    core.r[lo] = to_register(static_cast<Number>(product));
    core.r[hi] = to_register(static_cast<Number>(product >> 8 * sizeof(Number)));
}

template <class Number>
void divide(Core& core, const Op& op) {
    const auto dividend = static_cast<Number>(core.r[op.s]);
    const auto divisor = static_cast<Number>(core.r[op.t]);
    if (divisor == 0) {
        core.r[lo] = std::cmp_less(dividend, 0) ? 1 : ~u64{0};
        core.r[hi] = to_register(dividend);
    } else if (std::cmp_equal(divisor, -1) && dividend == std::numeric_limits<Number>::min()) {
        core.r[lo] = to_register(dividend);
        core.r[hi] = 0;
    } else {
        core.r[lo] = to_register(dividend / divisor);
        core.r[hi] = to_register(dividend % divisor);
    }
}

template <auto Holds>
const Op* trap_if(Core& core, const Op* op, std::uint8_t* ram, std::int64_t fuel) {
    if (Holds(core.r[op->s], core.r[op->t] + static_cast<u64>(op->value))) {
        return core.leave(Event::trap, op, fuel, trap_instruction);
    }
    return run_next(core, op, ram, fuel);
}

/// By the low three bits of the function, in both forms.
std::optional<Op> conditional_trap(std::uint32_t kind, std::uint32_t s, std::uint32_t t, std::uint32_t constant) {
    constexpr auto is_not_less = [](u64 a, u64 b) { return !is_less(a, b); };
    constexpr std::array<Handler, 8> handlers{trap_if<is_not_less>,
                                              trap_if<std::greater_equal<>{}>,
                                              trap_if<is_less>,
                                              trap_if<std::less<>{}>,
                                              trap_if<std::equal_to<>{}>,
                                              nullptr,
                                              trap_if<std::not_equal_to<>{}>,
                                              nullptr};
    const Handler handler = handlers.at(kind % 8);
    return handler == nullptr ? std::nullopt : std::optional(make_op(handler, discarded, s, t, constant));
}

template <auto Function>
constexpr Handler with_registers = perform<on_registers<Function>>;
template <auto Function>
constexpr Handler with_constant = perform<on_constant<Function>>;

std::optional<Op> special_op(Word word) {
    const std::uint8_t d = result_slot(word.rd());
    const auto three = [&](Handler run) { return make_op(run, d, word.rs(), word.rt()); };
    const auto shift = [&](Handler run, std::uint32_t more = 0) {
        return make_op(run, d, word.rt(), 0, word.sa() + more);
    };
    const auto shift_by_register = [&](Handler run) { return make_op(run, d, word.rt(), word.rs()); };
    const auto to_hi_lo = [&](Handler run) { return make_op(run, discarded, word.rs(), word.rt()); };
    switch (word.function()) {
        case 0: return shift(with_constant<left_word>);
        case 2: return shift(with_constant<right_word>);
        case 3: return shift(with_constant<right_signed_word>);
        case 4: return shift_by_register(with_registers<left_word>);
        case 6: return shift_by_register(with_registers<right_word>);
        case 7: return shift_by_register(with_registers<right_signed_word>);
        case 12: return make_op(halt<Event::trap>, discarded, 0, 0, system_call);
        case 13: return make_op(halt<Event::trap>, discarded, 0, 0, breakpoint);
        case 15: return copy_op(discarded, 0);  // sync
        case 16: return copy_op(d, hi);
        case 17: return copy_op(hi, word.rs());
        case 18: return copy_op(d, lo);
        case 19: return copy_op(lo, word.rs());
        case 20: return shift_by_register(with_registers<left_long>);
        case 22: return shift_by_register(with_registers<right_long>);
        case 23: return shift_by_register(with_registers<right_signed_long>);
        case 24: return to_hi_lo(perform<multiply<s32, s64>>);
        case 25: return to_hi_lo(perform<multiply<std::uint32_t, u64>>);
        case 26: return to_hi_lo(perform<divide<s32>>);
        case 27: return to_hi_lo(perform<divide<std::uint32_t>>);
        case 28: return to_hi_lo(perform<multiply<s64, s128>>);
        case 29: return to_hi_lo(perform<multiply<u64, u128>>);
        case 30: return to_hi_lo(perform<divide<s64>>);
        case 31: return to_hi_lo(perform<divide<u64>>);
        case 32: return three(perform<checked_sum<s32, false>>);
        case 33: return three(perform<add_words>);
        case 34: return three(perform<checked_sum<s32, true>>);
        case 35: return three(with_registers<subtract_word>);
        case 36: return three(with_registers<std::bit_and<>{}>);
        case 37: return three(with_registers<std::bit_or<>{}>);
        case 38: return three(with_registers<std::bit_xor<>{}>);
        case 39: return three(with_registers<nor>);
        case 42: return three(with_registers<is_less>);
        case 43: return three(with_registers<std::less<>{}>);
        case 44: return three(perform<checked_sum<s64, false>>);
        case 45: return three(with_registers<std::plus<>{}>);
        case 46: return three(perform<checked_sum<s64, true>>);
        case 47: return three(with_registers<std::minus<>{}>);
        case 56: return shift(with_constant<left_long>);
        case 58: return shift(with_constant<right_long>);
        case 59: return shift(with_constant<right_signed_long>);
        case 60: return shift(with_constant<left_long>, 32);
        case 62: return shift(with_constant<right_long>, 32);
        case 63: return shift(with_constant<right_signed_long>, 32);
        default:
            return word.function() / 8 == 6 ? conditional_trap(word.function(), word.rs(), word.rt(), 0) : std::nullopt;
    }
}

}  // namespace

Op constant_op(std::uint32_t to, std::uint32_t value) {
    return make_op(perform<add_words>, to, 0, 0, value);
}

Op copy_op(std::uint32_t to, std::uint32_t from) {
    return make_op(with_registers<std::bit_or<>{}>, to, from, 0);
}

std::optional<Op> integer_op(Word instruction) {
    constexpr std::uint32_t daddi = 24;
    constexpr std::uint32_t daddiu = 25;
    const std::uint8_t d = result_slot(instruction.rt());
    const std::uint32_t s = instruction.rs();
    const std::uint32_t constant = instruction.immediate();
    const std::uint32_t bits = constant & 0xFFFFU;
    switch (instruction.opcode()) {
        case special: return special_op(instruction);
        case regimm:
            return instruction.rt() / 8 == 1 ? conditional_trap(instruction.rt(), s, 0, constant) : std::nullopt;
        case addi: return make_op(perform<checked_sum<s32, false>>, d, s, 0, constant);
        case addiu: return make_op(perform<add_words>, d, s, 0, constant);
        case slti: return make_op(with_constant<is_less>, d, s, 0, constant);
        case sltiu: return make_op(with_constant<std::less<>{}>, d, s, 0, constant);
        case andi: return make_op(with_constant<std::bit_and<>{}>, d, s, 0, bits);
        case ori: return make_op(with_constant<std::bit_or<>{}>, d, s, 0, bits);
        case xori: return make_op(with_constant<std::bit_xor<>{}>, d, s, 0, bits);
        case lui: return constant_op(d, bits << 16U);
        case daddi: return make_op(perform<checked_sum<s64, false>>, d, s, 0, constant);
        case daddiu: return make_op(with_constant<std::plus<>{}>, d, s, 0, constant);
        case cache: return copy_op(discarded, 0);
        default: return std::nullopt;
    }
}

}  // namespace lockstep::cpu::vr4300::threaded
