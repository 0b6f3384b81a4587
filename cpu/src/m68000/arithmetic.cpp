#include "m68000/arithmetic.hpp"

namespace lockstep::cpu::m68000 {
namespace {

/// Six for each digit whose top bit is set.
constexpr std::uint32_t decimal_correction(std::uint32_t digits) {
    return (digits & 0x88U) - ((digits & 0x88U) >> 2U);
}

}  // namespace

Computed add_decimal(std::uint32_t to, std::uint32_t added, std::uint32_t flags) {
    const std::uint32_t binary = to + added + extend_of(flags);
    const std::uint32_t carries = carries_of(to, added, binary);
    const std::uint32_t above_nine = flag_if((binary & 0xFU) > 9, 0x08) | flag_if(binary > 0x99, 0x80);
    const std::uint32_t value = binary + decimal_correction(carries | above_nine);
    return chained(with_carries<1>(value, carries | (binary & ~value), ~binary & value), flags);
}

Computed subtract_decimal(std::uint32_t from, std::uint32_t taken, std::uint32_t flags) {
    const std::uint32_t binary = from - taken - extend_of(flags);
    const std::uint32_t borrows = borrows_of(from, taken, binary);
    const std::uint32_t value = binary - decimal_correction(borrows);
    return chained(with_carries<1>(value, borrows | (~binary & value), binary & ~value), flags);
}

Computed divide_by_word(std::uint32_t dividend, std::uint32_t divisor, bool is_signed, std::uint32_t flags) {
    const std::int64_t top = is_signed ? std::int64_t{static_cast<std::int32_t>(dividend)} : dividend;
    const std::int64_t bottom = is_signed ? std::int64_t{static_cast<std::int16_t>(divisor)} : divisor;
    const std::int64_t quotient = top / bottom;
    if (is_signed ? quotient != static_cast<std::int16_t>(quotient) : quotient > 0xFFFF) {
        return {dividend, (flags & extend) | negative | overflow};
    }
    const Computed low = with_sign<2>(static_cast<std::uint32_t>(quotient), flags & extend);
    return {static_cast<std::uint32_t>(top % bottom) << 16U | low.value, low.flags};
}

}  // namespace lockstep::cpu::m68000
