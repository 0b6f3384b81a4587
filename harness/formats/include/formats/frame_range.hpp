// A stretch of frames, as the user writes it.
#pragma once

#include <limits>
#include <string>
#include <string_view>

#include "model/field.hpp"

namespace lockstep {

inline constexpr Range all_frames{0, std::numeric_limits<Value>::max()};

/// `10..200`, `10..` or `..200`; empty text is every frame. Throws Error, naming the option.
Range parse_frame_range(std::string_view option, const std::string& text);

}  // namespace lockstep
