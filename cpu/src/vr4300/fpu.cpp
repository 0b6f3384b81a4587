#include "vr4300/fpu.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "vr4300/registers.hpp"

namespace lockstep::cpu::vr4300 {
namespace {

/// Holds the product or quotient of any two doubles without underflow.
using Wide = long double;
static_assert(std::numeric_limits<Wide>::min_exponent < 3 * std::numeric_limits<double>::min_exponent);

struct Number {
    Wide value;
    int category;
    bool signalling;  ///< MIPS marks these by the bit that other CPUs use for quiet ones.
};

Number number(std::uint64_t bits, bool is_double) {
    if (is_double) {
        const auto value = std::bit_cast<double>(bits);
        return {value, std::fpclassify(value), (bits >> 51U & 1U) != 0};
    }
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return {value, std::fpclassify(value), (bits >> 22U & 1U) != 0};
}

/// A result before rounding, as a product or a quotient. A sum that is anywhere near underflow is exact as it is.
struct Unrounded {
    Wide value;
    Wide times = 1;
    Wide over = 1;

    Wide roughly() const { return value * times / over; }

    /// Has exactly the sign of its magnitude less `limit`.
    Wide beyond(Wide limit) const {
        return std::fabs(over) == 1 ? std::fma(std::fabs(value), std::fabs(times), -limit)
                                    : std::fma(-limit, std::fabs(over), std::fabs(value));
    }
};

/// Zero, or between 2^-60 and 2^`limit`.
bool is_moderate(std::uint64_t bits, bool is_double, int limit) {
    const std::uint64_t magnitude = is_double ? bits << 1U >> 1U : bits & 0x7FFFFFFFU;
    const int exponent =
        is_double ? static_cast<int>(magnitude >> 52U) - 1023 : static_cast<int>(magnitude >> 23U) - 127;
    return magnitude == 0 || (exponent >= -60 && exponent < limit);
}

bool gives_integer(Word instruction) {
    return instruction.function() == cvt_w || instruction.function() / 4 == round_w / 4;
}

bool only_sets_sign(Word instruction) {
    return instruction.function() == abs || instruction.function() == neg;
}

FpuVerdict unimplemented(std::string_view cause) {
    return {Stop::trap, cause};
}

FpuVerdict examine_conversion(Word instruction, const Number& operand, Rounding mode) {
    if (operand.category == FP_NAN) {
        return unimplemented("conversion of NaN to an integer");
    }
    const Rounding rounding =
        instruction.function() == cvt_w ? mode : static_cast<Rounding>(instruction.function() % 4);
    const Wide largest = std::numeric_limits<std::int32_t>::max();
    const bool rounds_out = (rounding == Rounding::up && operand.value > largest) ||
                            (rounding == Rounding::nearest && operand.value >= largest + 0.5L);
    const Wide least = -largest - 1;
    const bool rounds_below = (rounding == Rounding::down && operand.value < least) ||
                              (rounding == Rounding::nearest && operand.value < least - 0.5L);
    if (operand.value >= largest + 1 || operand.value <= least - 1 || rounds_out || rounds_below) {
        return unimplemented("conversion to an integer out of range");
    }
    if (operand.value < least) {
        return {Stop::refused, "conversion of a number that only rounding brings up to -2^31"};
    }
    return {};
}

/// MIPS rounds as if exponents had no limit, and only then looks for underflow. Unicorn looks first.
FpuVerdict examine_size(Word instruction, const Unrounded& result, std::uint32_t status) {
    const bool is_double = gives_double(instruction);
    const Wide smallest = is_double ? std::numeric_limits<double>::min() : std::numeric_limits<float>::min();
    const Wide epsilon = is_double ? std::numeric_limits<double>::epsilon() : std::numeric_limits<float>::epsilon();
    const Wide rough = result.roughly();
    if (!(rough != 0 && std::fabs(rough) <= smallest) || result.beyond(smallest) >= 0) {
        return {};
    }
    const auto rounding = static_cast<Rounding>(status & rounding_bits);
    const bool rounds_away = rounding == (rough < 0 ? Rounding::down : Rounding::up);
    const Wide step = smallest * epsilon / 2;
    const bool rounds_to_smallest = rounds_away
                                        ? result.beyond(smallest - step) > 0
                                        : rounding == Rounding::nearest && result.beyond(smallest - step / 2) >= 0;
    if (rounds_to_smallest && (status & enabled(inexact)) != 0) {
        return {Stop::trap, describe_causes(caused(inexact))};
    }
    if (!rounds_to_smallest && ((status & flush_to_zero) == 0 || (status & enabled(underflow | inexact)) != 0)) {
        return unimplemented("floating-point underflow");
    }
    const Wide given = std::copysign(rounds_away || rounds_to_smallest ? smallest : 0, rough);
    const std::uint64_t bits = is_double ? std::bit_cast<std::uint64_t>(static_cast<double>(given))
                                         : std::bit_cast<std::uint32_t>(static_cast<float>(given));
    return {.correction = FpuCorrection{bits, rounds_to_smallest ? inexact : underflow | inexact}};
}

/// Unicorn treats abs and neg as moves; to the VR4300 they are arithmetic.
FpuVerdict examine_sign_change(Word instruction, const Number& operand, std::uint32_t status) {
    if (operand.category != FP_NAN) {
        return {.correction = FpuCorrection{}};
    }
    if ((status & enabled(invalid)) != 0) {
        return {Stop::trap, describe_causes(caused(invalid))};
    }
    return {.correction = FpuCorrection{gives_double(instruction) ? 0x7FF7FFFFFFFFFFFF : 0x7FBFFFFF, invalid}};
}

}  // namespace

bool is_ordinary(Word instruction, const FpuOperands& operands) {
    if (instruction.format() == word || instruction.function() == mov || instruction.function() >= compare) {
        return true;
    }
    const bool is_double = instruction.format() == double_precision;
    if (only_sets_sign(instruction) && (operands.fcsr & cause_bits) != 0) {
        return false;
    }
    return is_moderate(operands.fs, is_double, gives_integer(instruction) ? 30 : 60) &&
           (instruction.function() > div || is_moderate(operands.ft, is_double, 60));
}

FpuVerdict examine(Word instruction, const FpuOperands& operands) {
    const bool is_double = instruction.format() == double_precision;
    const Number s = number(operands.fs, is_double);
    const Number t = instruction.function() <= div ? number(operands.ft, is_double) : s;
    if (s.category == FP_SUBNORMAL || t.category == FP_SUBNORMAL) {
        return unimplemented("denormal operand");
    }
    if (gives_integer(instruction)) {
        return examine_conversion(instruction, s, static_cast<Rounding>(operands.fcsr & rounding_bits));
    }
    if ((s.category == FP_NAN && !s.signalling) || (t.category == FP_NAN && !t.signalling)) {
        return unimplemented("NaN operand");
    }
    switch (instruction.function()) {
        case add: return examine_size(instruction, {s.value + t.value}, operands.fcsr);
        case sub: return examine_size(instruction, {s.value - t.value}, operands.fcsr);
        case mul: return examine_size(instruction, {.value = s.value, .times = t.value}, operands.fcsr);
        case div: return examine_size(instruction, {.value = s.value, .over = t.value}, operands.fcsr);
        case cvt_s: return examine_size(instruction, {s.value}, operands.fcsr);
        case abs:
        case neg: return examine_sign_change(instruction, s, operands.fcsr);
        default: return {};
    }
}

bool gives_double(Word instruction) {
    return instruction.function() == cvt_d ||
           (instruction.format() == double_precision && instruction.function() <= neg);
}

bool clears_odd_half(Word instruction) {
    return !gives_double(instruction) && instruction.function() != mov && instruction.function() < compare;
}

std::string_view describe_causes(std::uint32_t status) {
    if ((status & caused(invalid)) != 0) {
        return "invalid floating-point operation";
    }
    if ((status & caused(division_by_zero)) != 0) {
        return "floating-point division by zero";
    }
    if ((status & caused(overflow)) != 0) {
        return "floating-point overflow";
    }
    return (status & caused(inexact)) != 0 ? "inexact floating-point result" : "floating-point exception";
}

}  // namespace lockstep::cpu::vr4300
