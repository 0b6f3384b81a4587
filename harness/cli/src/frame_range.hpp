#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/field.hpp"

namespace lockstep::cli {

/// `10..200`, `10..` or `..200`; empty text is every frame. Throws Error, naming the option.
Range parse_frame_range(std::string_view option, const std::string& text);

/// `2 lag rows (497, 513)`. Past `most` of them, the list ends in dots.
std::string listed(std::span<const std::size_t> frames, std::string_view noun, std::size_t most = 8);

}  // namespace lockstep::cli
