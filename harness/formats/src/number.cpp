#include "formats/number.hpp"

#include <bit>
#include <cmath>

#include <fast_float/fast_float.h>

namespace lockstep {
namespace {

/// Before version 4, fast_float does not say when it rounds to infinity or to zero.
template <class Real>
std::from_chars_result parse_real(std::string_view text, Real& value) {
    const auto [stop, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc() && (value == 0 || std::isinf(value))) {
        const std::string_view number(text.data(), stop);
        if (number.find_first_of("123456789") < number.find_first_of("eE")) {
            return {stop, std::errc::result_out_of_range};
        }
    }
    return {stop, error};
}

}  // namespace

std::from_chars_result parse_front(std::string_view text, float& value) {
    return parse_real(text, value);
}

std::from_chars_result parse_front(std::string_view text, double& value) {
    return parse_real(text, value);
}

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
