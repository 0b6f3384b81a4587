#pragma once

#include <string>

#include "formats/json.hpp"
#include "model/game.hpp"

namespace lockstep::games::sm64 {

World read_mesh(const JsonNode& root);
Json write_mesh(const World& world);

}  // namespace lockstep::games::sm64
