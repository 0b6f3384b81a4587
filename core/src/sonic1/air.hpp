// A frame in the air, apart from the routines in routines.hpp.
#pragma once

#include "lockstep/sonic1/world.hpp"

namespace lockstep::sonic1 {

/// Sonic_JumpAngle: turns him upright, 2 steps a frame.
void level_out(State& sonic);

/// Sonic_Floor: walls, ceilings and landings.
void collide_in_air(State& sonic, const World& world);

}  // namespace lockstep::sonic1
