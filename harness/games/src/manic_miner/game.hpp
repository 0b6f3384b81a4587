#pragma once

#include "model/game.hpp"

namespace lockstep::games::manic_miner {

Game describe();

}  // namespace lockstep::games::manic_miner
