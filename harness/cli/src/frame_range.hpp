#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/field.hpp"
#include "model/words.hpp"

namespace lockstep::cli {

/// `10..200`, `10..` or `..200`; empty text is every frame. Throws Error, naming the option.
Range parse_frame_range(std::string_view option, const std::string& text);

}  // namespace lockstep::cli
