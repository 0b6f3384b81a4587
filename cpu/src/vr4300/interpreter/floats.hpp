// Steps of the FPU. Ordinary numbers under the usual FCSR take the host's arithmetic as it is, and all else goes
// through `examine`. Past an exception, results are those of Mupen64's recompiler, which are the x87's.
#pragma once

#include <cfenv>
#include <cmath>
#include <cstring>
#include <limits>

#include "vr4300/fpu.hpp"
#include "vr4300/interpreter/core.hpp"

namespace lockstep::cpu::vr4300::threaded {

template <class Number>
using BitsOf = std::conditional_t<sizeof(Number) == 4, std::uint32_t, std::uint64_t>;

template <class Number>
Number get_fpr(const Core& core, std::uint32_t number) {
    Number value{};
    std::memcpy(&value, &core.f[number], sizeof(value));
    return value;
}

/// A 32-bit result clears the odd half.
template <class Number>
void set_fpr(Core& core, std::uint32_t number, Number value) {
    const auto pair = std::uint64_t{std::bit_cast<BitsOf<Number>>(value)};
    std::memcpy(&core.f[number], &pair, sizeof(pair));
}

/// Zero, or above the smallest normal number. A NaN passes.
template <class Number>
bool is_clear_of_underflow(Number value) {
    if constexpr (std::is_integral_v<Number>) {
        return true;
    } else {
        using Bits = BitsOf<Number>;
        constexpr Bits smallest = std::bit_cast<Bits>(std::numeric_limits<Number>::min());
        return (std::bit_cast<Bits>(value) << 1U) - 1 >= smallest << 1U;
    }
}

template <class Float>
constexpr BitsOf<Float> top_fraction_bit = BitsOf<Float>{1} << (std::numeric_limits<Float>::digits - 2);

/// Hosts differ in the NaN that they make.
template <class To, class From>
To nan_from(From a, From b) {
    if (!std::isnan(a) && !std::isnan(b)) {
        return std::bit_cast<To>(std::bit_cast<BitsOf<To>>(-std::numeric_limits<To>::infinity()) |
                                 top_fraction_bit<To>);
    }
    const auto operand = static_cast<To>(std::isnan(a) ? a : b);
    return std::bit_cast<To>(std::bit_cast<BitsOf<To>>(operand) | top_fraction_bit<To>);
}

/// Those that rounding can raise.
std::uint32_t raised_on_host();
void pass_if_enabled(Core& core, const Op& op, std::uint32_t exceptions);
/// An operation keeps its instruction in `value`.
FpuVerdict examine_op(Core& core, const Op& op);

template <class From, class To>
bool is_forced_toward_zero(const Core& core) {
    return std::is_same_v<From, double> && std::is_same_v<To, float> && core.narrows_toward_zero;
}

template <class From, class To, auto Function>
[[gnu::cold, gnu::noinline]] const Op* calculate_carefully(Core& core, const Op* op, std::uint8_t* ram,
                                                           std::int64_t fuel) {
    constexpr std::array host_rounding{FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    const FpuVerdict verdict = examine_op(core, *op);
    // Being volatile keeps the arithmetic between the changes of rounding.
    const volatile auto a = get_fpr<From>(core, op->s);
    const volatile auto b = get_fpr<From>(core, op->t);
    std::feclearexcept(FE_ALL_EXCEPT);
    std::fesetround(is_forced_toward_zero<From, To>(core) ? FE_TOWARDZERO
                                                          : host_rounding.at(core.status & rounding_bits));
    const volatile auto rounded = static_cast<To>(Function(From{a}, From{b}));
    std::fesetround(FE_TONEAREST);
    const To result = rounded;
    pass_if_enabled(core, *op, std::isnan(result) ? std::uint32_t{invalid} : raised_on_host());
    if (verdict.correction && verdict.correction->result && !std::isnan(result)) {
        set_fpr(core, op->d, *verdict.correction->result);
    } else {
        set_fpr(core, op->d, std::isnan(result) ? nan_from<To, From>(a, b) : result);
    }
    return run_next(core, op, ram, fuel);
}

/// With one operand, `t` is the same as `s`.
template <class From, class To, auto Function>
struct Calculate {
    static bool run(Core& core, const Op& op, std::uint8_t* /*ram*/) {
        const auto a = get_fpr<From>(core, op.s);
        const auto b = get_fpr<From>(core, op.t);
        const auto result = static_cast<To>(Function(a, b));
        if (!core.usual_status || !is_clear_of_underflow(a) || !is_clear_of_underflow(b) ||
            !is_clear_of_underflow(result) || std::isnan(result) || is_forced_toward_zero<From, To>(core))
            [[unlikely]] {
            return false;
        }
        set_fpr(core, op.d, result);
        return true;
    }
    static constexpr Handler otherwise = calculate_carefully<From, To, Function>;
};

inline void word_to_fpu(Core& core, const Op& op) {
    core.f[op.s] = low(core.r[op.t]);
}

}  // namespace lockstep::cpu::vr4300::threaded
