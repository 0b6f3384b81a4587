// Numbers in text, read exactly or not at all.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace lockstep {

/// std::from_chars, on all of the text.
template <class T>
std::optional<T> parse_all(std::string_view text, auto... base_or_format) {
    T value{};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value, base_or_format...);
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

/// Decimal; `1.0` and `1e3` are whole numbers too.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// A decimal rounded once to binary32, or the bits in eight hexadecimal digits after `0x`.
std::optional<float> parse_float(std::string_view text);

}  // namespace lockstep
