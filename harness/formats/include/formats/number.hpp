// Numbers in text, read exactly or not at all.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace lockstep {

/// Decimal; `1.0` and `1e3` are whole numbers too.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// A decimal rounded once to binary32, or the bits in eight hexadecimal digits after `0x`.
std::optional<float> parse_float(std::string_view text);

}  // namespace lockstep
