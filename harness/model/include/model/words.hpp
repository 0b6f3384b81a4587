// Numbers as messages give them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace lockstep {

/// 20,000
std::string grouped(std::uint64_t number);
/// `1 case`, `20,000 cases`
std::string counted(std::uint64_t number, std::string_view noun);
/// `2 lag rows (497, 513)`. Past `most` of them, the list ends in dots.
std::string listed(std::span<const std::size_t> frames, std::string_view noun, std::size_t most = 8);

}  // namespace lockstep
