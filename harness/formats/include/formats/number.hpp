// Numbers in text, read exactly or not at all.
#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>

namespace lockstep {

/// As std::from_chars, which not every standard library has for floats. Out of range, the value is infinity or zero.
std::from_chars_result parse_front(std::string_view text, float& value);
std::from_chars_result parse_front(std::string_view text, double& value);

std::from_chars_result parse_front(std::string_view text, std::integral auto& value, int base = 10) {
    return std::from_chars(text.data(), text.data() + text.size(), value, base);
}

/// Nothing unless all of the text is a number in the type's range.
template <class T>
std::optional<T> parse_all(std::string_view text, auto... base) {
    T value{};
    const auto [stop, error] = parse_front(text, value, base...);
    return error == std::errc() && stop == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// Decimal; `1.0` and `1e3` are whole numbers too.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// A decimal rounded once to binary32, or the bits in eight hexadecimal digits after `0x`.
std::optional<float> parse_float(std::string_view text);

}  // namespace lockstep
