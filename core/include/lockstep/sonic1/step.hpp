// One frame of the player of Sonic the Hedgehog (1991, REV00 and REV01), alone with the terrain.
#pragma once

#include "lockstep/sonic1/state.hpp"
#include "lockstep/sonic1/world.hpp"

namespace lockstep::sonic1 {

enum class Outcome {
    played,
    fell_out,  ///< He is below the level. Dying is not modelled: the state is left as far as the frame got.
};

/// Follows Sonic_Control. `held` is what is down in this frame.
Outcome step(State& sonic, const World& world, Buttons held);

}  // namespace lockstep::sonic1
