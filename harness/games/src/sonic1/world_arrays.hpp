#pragma once

#include "model/game.hpp"

namespace lockstep::games::sonic1 {

std::vector<WorldArray> world_arrays(const World& world);

}  // namespace lockstep::games::sonic1
