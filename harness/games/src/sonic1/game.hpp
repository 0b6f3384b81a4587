#pragma once

#include "model/game.hpp"

namespace lockstep::games::sonic1 {

Game describe();

}  // namespace lockstep::games::sonic1
