#include "formats/number.hpp"

#include <bit>
#include <charconv>
#include <cmath>

namespace lockstep {
namespace {

template <class T, class... Options>
std::optional<T> parse_whole(std::string_view text, Options... options) {
    T value{};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value, options...);
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<std::int64_t> parse_integer(std::string_view text) {
    if (const auto plain = parse_whole<std::int64_t>(text)) {
        return plain;
    }
    const auto number = parse_whole<double>(text);
    if (number && std::abs(*number) < 0x1p53 && *number == std::trunc(*number)) {
        return static_cast<std::int64_t>(*number);
    }
    return std::nullopt;
}

std::optional<float> parse_float(std::string_view text) {
    if (text.starts_with("0x") && text.size() == 10) {
        const auto bits = parse_whole<std::uint32_t>(text.substr(2), 16);
        return bits ? std::optional(std::bit_cast<float>(*bits)) : std::nullopt;
    }
    // "nan" does not say which NaN.
    const auto number = parse_whole<float>(text);
    return number && !std::isnan(*number) ? number : std::nullopt;
}

}  // namespace lockstep
