#pragma once

#include <optional>
#include <span>

#include "model/rom.hpp"

namespace lockstep::games::sonic1 {

/// Game::recognise. Any Mega Drive ROM is either taken or refused by name.
std::optional<Rom> recognise_rom(std::span<const std::uint8_t> file);

}  // namespace lockstep::games::sonic1
