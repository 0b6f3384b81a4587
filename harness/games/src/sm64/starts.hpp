// Starting states: completing a scenario's, and making generated ones worth playing.
#pragma once

#include "model/game.hpp"

namespace lockstep::games::sm64 {

void complete_start(const World& world, const Start& start);
void constrain_start(const World& world, StateView state);

/// Stands him on some floor.
void place_on_floor(const World& world, Random& random, StateView state);

/// Any modelled action, in any phase, on or near some surface.
void aim_frame(const World& world, Random& random, StateView state);

}  // namespace lockstep::games::sm64
