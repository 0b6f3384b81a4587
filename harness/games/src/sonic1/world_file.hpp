// Sonic's part of a world file. docs/games/sonic1.md has the format.
#pragma once

#include <string>

#include "formats/json.hpp"
#include "model/game.hpp"

namespace lockstep::games::sonic1 {

World read_terrain(const JsonNode& root);
Json write_terrain(const World& world);

}  // namespace lockstep::games::sonic1
