#pragma once

#include <string_view>

#include "formats/file.hpp"

namespace lockstep {

inline constexpr std::uintmax_t largest_trace = 1024 * mebibyte;
inline constexpr std::string_view past_largest_trace = "larger than the limit of 1 GiB a trace";

}  // namespace lockstep
