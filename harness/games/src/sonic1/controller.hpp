#pragma once

#include "model/game.hpp"

namespace lockstep::games::sonic1 {

std::shared_ptr<const Controller> controller();

}  // namespace lockstep::games::sonic1
