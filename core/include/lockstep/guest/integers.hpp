// Integer arithmetic as the guest CPUs do it. Every wrap and narrowing in a port goes through a name here.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace lockstep {

using u8 = std::uint8_t;
using i8 = std::int8_t;
using u16 = std::uint16_t;
using i16 = std::int16_t;
using u32 = std::uint32_t;
using i32 = std::int32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;

/// The low bits of `value`, as a register or variable of type T keeps them.
template <std::integral T>
constexpr T wrap(std::integral auto value) {
    return static_cast<T>(value);
}

/// a + b, a - b and a * b in the width of `a`. They never overflow on the host.
template <std::integral T>
constexpr T wrapping_add(T a, std::integral auto b) {
    return wrap<T>(static_cast<u64>(a) + static_cast<u64>(b));
}

template <std::integral T>
constexpr T wrapping_sub(T a, std::integral auto b) {
    return wrap<T>(static_cast<u64>(a) - static_cast<u64>(b));
}

template <std::integral T>
constexpr T wrapping_mul(T a, std::integral auto b) {
    return wrap<T>(static_cast<u64>(a) * static_cast<u64>(b));
}

/// The most negative value stays as it is, here and in wrapping_abs.
template <std::integral T>
constexpr T wrapping_neg(T value) {
    return wrapping_sub(T{0}, value);
}

template <std::signed_integral T>
constexpr T wrapping_abs(T value) {
    return value < 0 ? wrapping_neg(value) : value;
}

/// An arithmetic shift. It rounds toward minus infinity, where a division would round toward zero.
template <std::signed_integral T>
constexpr T shift_right(T value, int bits) {
    return static_cast<T>(value >> bits);
}

/// The same bits, for a comparison of the other signedness.
template <std::integral T>
constexpr auto as_unsigned(T value) {
    return static_cast<std::make_unsigned_t<T>>(value);
}

template <std::integral T>
constexpr auto as_signed(T value) {
    return static_cast<std::make_signed_t<T>>(value);
}

constexpr bool bit_is_set(std::integral auto value, int bit) {
    return ((static_cast<u64>(value) >> bit) & 1U) != 0;
}

}  // namespace lockstep
