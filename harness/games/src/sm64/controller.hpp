#pragma once

#include "model/game.hpp"

namespace lockstep::games::sm64 {

std::shared_ptr<const Controller> controller();

}  // namespace lockstep::games::sm64
