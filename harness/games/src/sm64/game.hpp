#pragma once

#include "model/game.hpp"

namespace lockstep::games::sm64 {

Game describe();

}  // namespace lockstep::games::sm64
