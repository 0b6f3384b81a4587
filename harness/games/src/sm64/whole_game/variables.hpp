// The game's variables that lockstep reads, and those that people commonly watch.
#pragma once

#include "console.hpp"
#include "sides/whole_game.hpp"

namespace lockstep::games::sm64 {

/// Any symbol of a build that has them. A cartridge has only those of the tables here and in releases.cpp.
std::optional<Variable> find_variable(const Build& build, std::string_view name);

/// Throws Error if the build lacks it.
cpu::Address variable_address(const Build& build, std::string_view name);

/// 0 if the build lacks it. GameRam reads 0 from there.
cpu::Address address_if_any(const Build& build, std::string_view name);

/// The seed is private to its file, so an ELF file may not name it. It is then the first thing that random_u16 loads.
/// Throws Error if neither tells.
cpu::Address random_seed_address(const cpu::Memory& ram, const Build& build);

}  // namespace lockstep::games::sm64
