#include "formats/number.hpp"

#include <bit>
#include <cmath>

namespace lockstep {

std::optional<std::int64_t> parse_integer(std::string_view text) {
    if (const auto plain = parse_all<std::int64_t>(text)) {
        return plain;
    }
    const auto number = parse_all<double>(text);
    if (number && std::abs(*number) < 0x1p53 && *number == std::trunc(*number)) {
        return static_cast<std::int64_t>(*number);
    }
    return std::nullopt;
}

std::optional<float> parse_float(std::string_view text) {
    if (text.starts_with("0x") && text.size() == 10) {
        const auto bits = parse_all<std::uint32_t>(text.substr(2), 16);
        return bits ? std::optional(std::bit_cast<float>(*bits)) : std::nullopt;
    }
    // "nan" does not say which NaN.
    const auto number = parse_all<float>(text);
    return number && !std::isnan(*number) ? number : std::nullopt;
}

}  // namespace lockstep
