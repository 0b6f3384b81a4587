#pragma once

#include "model/game.hpp"

namespace lockstep::games::manic_miner {

std::vector<WorldArray> world_arrays(const World& world);

}  // namespace lockstep::games::manic_miner
