#include "vr4300/interpreter/floats.hpp"

#include <functional>

namespace lockstep::cpu::vr4300::threaded {
namespace {

template <class From, class To, auto Function>
constexpr Handler calculate = run_steps<Calculate<From, To, Function>>;

double round_by(Rounding rounding, double value) {
    switch (rounding) {
        case Rounding::nearest: return std::nearbyint(value);
        case Rounding::to_zero: return std::trunc(value);
        case Rounding::up: return std::ceil(value);
        default: return std::floor(value);
    }
}

template <class Float, class Integer>
[[gnu::noinline]] const Op* round_to_integer(Core& core, const Op* op, std::uint8_t* ram, std::int64_t fuel) {
    constexpr Integer least = std::numeric_limits<Integer>::min();
    constexpr double console_limit = sizeof(Integer) == 4 ? 0x1p31 : 0x1p53;
    const std::uint32_t function = Word{static_cast<std::uint32_t>(op->value)}.function();
    const auto value = get_fpr<Float>(core, op->s);
    const double whole = round_by(static_cast<Rounding>((function >= cvt_w ? core.status : function) % 4), value);
    if (std::fpclassify(value) == FP_SUBNORMAL) {
        core.pass_trap(op, floating_point, "denormal operand");
    } else if (std::isnan(value)) {
        core.pass_trap(op, floating_point, "conversion of NaN to an integer");
    } else if (std::fabs(whole) >= console_limit && whole != -0x1p31) {
        core.pass_trap(op, floating_point, "conversion to an integer out of range");
    } else if (whole != value) {
        pass_if_enabled(core, *op, inexact);
    }
    set_fpr(core, op->d, std::fabs(whole) < -static_cast<double>(least) ? static_cast<Integer>(whole) : least);
    return run_next(core, op, ram, fuel);
}

template <class Float>
const Op* truncate_to_word(Core& core, const Op* op, std::uint8_t* ram, std::int64_t fuel) {
    const auto value = get_fpr<Float>(core, op->s);
    if (core.usual_status && std::fabs(value) < Float{0x1p30} && is_clear_of_underflow(value)) [[likely]] {
        set_fpr(core, op->d, static_cast<std::int32_t>(value));
        return run_next(core, op, ram, fuel);
    }
    return round_to_integer<Float, std::int32_t>(core, op, ram, fuel);
}

/// The bits of a comparison's function.
enum Relation : std::uint32_t { if_unordered = 1, if_equal = 2, if_less = 4, minds_nan = 8 };

template <class Float>
[[gnu::cold, gnu::noinline]] const Op* compare_nan(Core& core, const Op* op, std::uint8_t* ram, std::int64_t fuel) {
    const auto relation = static_cast<std::uint32_t>(op->value);
    const auto signals = [&](std::uint32_t number) {
        return std::isnan(get_fpr<Float>(core, number)) &&
               (get_fpr<BitsOf<Float>>(core, number) & top_fraction_bit<Float>) != 0;
    };
    const bool traps =
        ((relation & minds_nan) != 0 || signals(op->s) || signals(op->t)) && (core.status & enabled(invalid)) != 0;
    if (traps) {
        core.pass_trap(op, floating_point, describe_causes(caused(invalid)));
    }
    // To the x87, a NaN is both equal and less.
    core.r[fpu_condition] = (relation & (traps ? if_unordered | if_equal | if_less : if_unordered)) != 0 ? 1 : 0;
    return run_next(core, op, ram, fuel);
}

template <class Float, auto Holds>
const Op* compare_floats(Core& core, const Op* op, std::uint8_t* ram, std::int64_t fuel) {
    const auto a = get_fpr<Float>(core, op->s);
    const auto b = get_fpr<Float>(core, op->t);
    if (std::isunordered(a, b)) {
        return compare_nan<Float>(core, op, ram, fuel);
    }
    core.r[fpu_condition] = Holds(a, b) ? 1 : 0;
    return run_next(core, op, ram, fuel);
}

constexpr auto never = [](auto, auto) { return false; };
constexpr auto unchanged = [](auto a, auto) { return a; };
constexpr auto square_root = [](auto a, auto) { return std::sqrt(a); };
constexpr auto magnitude = [](auto a, auto) { return std::fabs(a); };
constexpr auto negative = [](auto a, auto) { return -a; };

void move_pair(Core& core, const Op& op) {
    core.f[op.d] = core.f[op.s];
    core.f[op.d + 1U] = core.f[op.s + 1U];
}

template <class Float>
Handler float_handler(std::uint32_t function) {
    constexpr bool is_single = sizeof(Float) == 4;
    if (function >= compare) {
        constexpr std::array<Handler, 4> comparisons{
            compare_floats<Float, never>, compare_floats<Float, std::equal_to<>{}>,
            compare_floats<Float, std::less<>{}>, compare_floats<Float, std::less_equal<>{}>};
        return comparisons.at(function / 2 % 4);
    }
    switch (function) {
        case add: return calculate<Float, Float, std::plus<>{}>;
        case sub: return calculate<Float, Float, std::minus<>{}>;
        case mul: return calculate<Float, Float, std::multiplies<>{}>;
        case div: return calculate<Float, Float, std::divides<>{}>;
        case sqrt: return calculate<Float, Float, square_root>;
        case abs: return calculate<Float, Float, magnitude>;
        case mov: return perform<move_pair>;
        case neg: return calculate<Float, Float, negative>;
        case trunc_w: return truncate_to_word<Float>;
        case round_w:
        case ceil_w:
        case floor_w:
        case cvt_w: return round_to_integer<Float, std::int32_t>;
        case cvt_s: return is_single ? nullptr : calculate<double, float, unchanged>;
        case cvt_d: return is_single ? calculate<float, double, unchanged> : nullptr;
        default:
            return function == cvt_l || function / 4 == round_l / 4 ? round_to_integer<Float, std::int64_t> : nullptr;
    }
}

template <class Integer>
Handler integer_handler(std::uint32_t function) {
    if (function == cvt_s) {
        return calculate<Integer, float, unchanged>;
    }
    return function == cvt_d ? calculate<Integer, double, unchanged> : nullptr;
}

Handler operation_handler(Word instruction) {
    switch (instruction.format()) {
        case single: return float_handler<float>(instruction.function());
        case double_precision: return float_handler<double>(instruction.function());
        case word: return integer_handler<std::int32_t>(instruction.function());
        case long_word: return integer_handler<std::int64_t>(instruction.function());
        default: return nullptr;
    }
}

void word_from_fpu(Core& core, const Op& op) {
    core.r[op.d] = widen(core.f[op.s]);
}
void pair_from_fpu(Core& core, const Op& op) {
    core.r[op.d] = get_fpr<std::uint64_t>(core, op.s);
}
void status_from_fpu(Core& core, const Op& op) {
    core.r[op.d] = core.whole_status();
}
void pair_to_fpu(Core& core, const Op& op) {
    set_fpr(core, op.s, core.r[op.t]);
}
void status_to_fpu(Core& core, const Op& op) {
    core.set_status(low(core.r[op.t]));
    const std::uint32_t causes = (core.status & cause_bits) / caused(1);
    if (causes > 0x1F) {  // The cause that cannot be masked.
        core.pass_trap(&op, floating_point, describe_causes(0));
    }
    pass_if_enabled(core, op, causes & 0x1FU);
}

}  // namespace

std::uint32_t raised_on_host() {
    const auto bit = [](int host, FpuException own) { return std::fetestexcept(host) != 0 ? std::uint32_t{own} : 0U; };
    return bit(FE_INEXACT, inexact) | bit(FE_OVERFLOW, overflow) | bit(FE_DIVBYZERO, division_by_zero);
}

void pass_if_enabled(Core& core, const Op& op, std::uint32_t exceptions) {
    const std::uint32_t taken = (enabled(exceptions) & core.status) / enabled(1);
    if (taken != 0) {
        core.pass_trap(&op, floating_point, describe_causes(caused(taken)));
    }
}

FpuVerdict examine_op(Core& core, const Op& op) {
    const Word instruction{static_cast<std::uint32_t>(op.value)};
    if (instruction.format() >= word) {
        return {};
    }
    const FpuVerdict verdict =
        examine(instruction, {get_fpr<std::uint64_t>(core, op.s), get_fpr<std::uint64_t>(core, op.t), core.status});
    if (verdict.stop == Stop::trap) {
        core.pass_trap(&op, floating_point, verdict.cause);
    }
    return verdict;
}

std::optional<Op> fpu_op(Word instruction) {
    if (instruction.opcode() != cop1) {
        return std::nullopt;
    }
    const std::uint32_t half = instruction.fs();
    const std::uint32_t pair = half & ~1U;
    const std::uint32_t t = instruction.ft();
    const auto if_fcsr = [&](const Op& op) { return half == 31 ? std::optional(op) : std::nullopt; };
    switch (instruction.format()) {
        case mfc1: return make_op(perform<word_from_fpu>, result_slot(t), half, 0);
        case mfc1 + 1: return make_op(perform<pair_from_fpu>, result_slot(t), pair, 0);
        case cfc1: return if_fcsr(make_op(perform<status_from_fpu>, result_slot(t), 0, 0));
        case mtc1: return make_op(perform<word_to_fpu>, discarded, half, t);
        case mtc1 + 1: return make_op(perform<pair_to_fpu>, discarded, pair, t);
        case ctc1: return if_fcsr(make_op(perform<status_to_fpu>, fpu_condition, 0, t));
        default: break;
    }
    const Handler handler = operation_handler(instruction);
    // The console and its emulators differ on what an odd register means here.
    if (handler == nullptr || (half | t | instruction.fd()) % 2 != 0) {
        return std::nullopt;
    }
    if (instruction.function() >= compare) {
        return make_op(handler, fpu_condition, half, t, instruction.bits);
    }
    return make_op(handler, instruction.fd(), half, instruction.function() <= div ? t : half, instruction.bits);
}

}  // namespace lockstep::cpu::vr4300::threaded
