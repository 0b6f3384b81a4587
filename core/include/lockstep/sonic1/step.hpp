// One frame of the player of Sonic the Hedgehog (1991, REV00 and REV01), alone with the terrain.
#pragma once

#include "lockstep/guest/outcome.hpp"
#include "lockstep/sonic1/state.hpp"
#include "lockstep/sonic1/world.hpp"

namespace lockstep::sonic1 {

using guest::Outcome;

/// Follows Sonic_Control. `held` is what is down in this frame.
/// Gives `played`, or `fell_out` with the state left as far as the frame got.
Outcome step(State& sonic, const World& world, Buttons held);

/// What a level moves during an act, as it stands when Sonic's own routine begins.
struct Scene {
    Bounds bounds;
    std::optional<i16> water_level;

    bool operator==(const Scene&) const = default;
};

/// The same, with the scene's bounds and water in place of the world's.
Outcome step(State& sonic, const World& world, const Scene& scene, Buttons held);

}  // namespace lockstep::sonic1
