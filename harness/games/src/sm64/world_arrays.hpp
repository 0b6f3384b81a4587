#pragma once

#include "model/game.hpp"

namespace lockstep::games::sm64 {

std::vector<WorldArray> world_arrays(const World& world);

}  // namespace lockstep::games::sm64
