// Steers generated states to where Sonic's code has something to decide. Each is a lockstep::Aim.
#pragma once

#include "model/field.hpp"
#include "model/random.hpp"
#include "model/world.hpp"

namespace lockstep::games::sonic1 {

/// Standing on a floor within the bounds, if one can be found.
void place_on_floor(const World& world, Random& random, StateView state);

/// On or near a surface that faces any way, or near a bound or the water, at a speed of play or of a threshold.
void aim_frame(const World& world, Random& random, StateView state);

/// With a jump button pressed, and about as much headroom as a jump needs.
void aim_jump(const World& world, Random& random, StateView state);

/// Near top speed, and in the part of a rise that has drag.
void aim_steering(const World& world, Random& random, StateView state);

/// Near a surface.
void aim_sensor(const World& world, Random& random, StateView state);

/// Short, or near a diagonal.
void aim_vector(const World& world, Random& random, StateView state);

}  // namespace lockstep::games::sonic1
