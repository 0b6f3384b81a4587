#include "m68000/arithmetic.hpp"

#include <array>

#include "m68000/registers.hpp"

namespace lockstep::cpu::m68000 {
namespace {

constexpr std::uint32_t flag_if(bool condition, std::uint32_t flag) {
    return condition ? flag : 0;
}

constexpr std::uint32_t extend_of(std::uint32_t flags) {
    return (flags & extend) != 0 ? 1 : 0;
}

/// Bit 7 of `carries` and `overflows` sets the flag. Zero is only ever cleared, so that it holds for a chain of bytes.
Computed chained_byte(std::uint32_t value, std::uint32_t carries, std::uint32_t overflows, std::uint32_t flags) {
    value &= 0xFFU;
    return {value, flag_if((carries & 0x80U) != 0, carry | extend) | flag_if((overflows & 0x80U) != 0, overflow) |
                       flag_if(value == 0, flags & zero) | flag_if(value >= 0x80, negative)};
}

constexpr std::uint32_t carries_of(std::uint32_t a, std::uint32_t b, std::uint32_t sum) {
    return (a & b) | (~sum & (a | b));
}

constexpr std::uint32_t borrows_of(std::uint32_t a, std::uint32_t b, std::uint32_t difference) {
    return (~a & b) | (difference & (~a | b));
}

/// Six for each digit whose top bit is set.
constexpr std::uint32_t decimal_correction(std::uint32_t digits) {
    return (digits & 0x88U) - ((digits & 0x88U) >> 2U);
}

Computed word_result(std::uint32_t value, std::uint32_t flags) {
    return {value, flags | flag_if((value & 0xFFFFU) == 0, zero) | flag_if((value & 0x8000U) != 0, negative)};
}

}  // namespace

Computed add_decimal(std::uint32_t to, std::uint32_t added, std::uint32_t flags) {
    const std::uint32_t binary = to + added + extend_of(flags);
    const std::uint32_t carries = carries_of(to, added, binary);
    const std::uint32_t above_nine = flag_if((binary & 0xFU) > 9, 0x08) | flag_if(binary > 0x99, 0x80);
    const std::uint32_t value = binary + decimal_correction(carries | above_nine);
    return chained_byte(value, carries | (binary & ~value), ~binary & value, flags);
}

Computed subtract_decimal(std::uint32_t from, std::uint32_t taken, std::uint32_t flags) {
    const std::uint32_t binary = from - taken - extend_of(flags);
    const std::uint32_t borrows = borrows_of(from, taken, binary);
    const std::uint32_t value = binary - decimal_correction(borrows);
    return chained_byte(value, borrows | (~binary & value), binary & ~value, flags);
}

Computed add_extended(std::uint32_t to, std::uint32_t added, std::uint32_t flags) {
    const std::uint32_t value = to + added + extend_of(flags);
    return chained_byte(value, carries_of(to, added, value), (to ^ value) & (added ^ value), flags);
}

Computed subtract_extended(std::uint32_t from, std::uint32_t taken, std::uint32_t flags) {
    const std::uint32_t value = from - taken - extend_of(flags);
    return chained_byte(value, borrows_of(from, taken, value), (from ^ taken) & (from ^ value), flags);
}

Computed shift_word(std::uint32_t word, bool left, bool arithmetic) {
    const std::uint32_t value = left ? word << 1U & 0xFFFFU : word >> 1U | flag_if(arithmetic, word & 0x8000U);
    const bool shifted_out = (word & (left ? 0x8000U : 1U)) != 0;
    const bool sign_changed = arithmetic && ((word ^ value) & 0x8000U) != 0;
    return word_result(value, flag_if(shifted_out, carry | extend) | flag_if(sign_changed, overflow));
}

Computed divide_by_word(std::uint32_t dividend, std::uint32_t divisor, bool is_signed, std::uint32_t flags) {
    const std::int64_t top = is_signed ? std::int64_t{static_cast<std::int32_t>(dividend)} : dividend;
    const std::int64_t bottom = is_signed ? std::int64_t{static_cast<std::int16_t>(divisor)} : divisor;
    const std::int64_t quotient = top / bottom;
    if (is_signed ? quotient != static_cast<std::int16_t>(quotient) : quotient > 0xFFFF) {
        return {dividend, (flags & extend) | negative | overflow};
    }
    return word_result(static_cast<std::uint32_t>(top % bottom) << 16U | static_cast<std::uint16_t>(quotient),
                       flags & extend);
}

bool holds(std::uint32_t condition, std::uint32_t flags) {
    const bool c = (flags & carry) != 0;
    const bool v = (flags & overflow) != 0;
    const bool z = (flags & zero) != 0;
    const bool n = (flags & negative) != 0;
    const std::array odd_conditions{false, c || z, c, z, v, n, n != v, z || n != v};
    return odd_conditions.at(condition / 2) == (condition % 2 == 1);
}

}  // namespace lockstep::cpu::m68000
