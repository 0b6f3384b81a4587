// How the stick, drag and wind change Mario's horizontal speed in the air. See also update_air_without_turn.
#pragma once

#include "lockstep/sm64/routines.hpp"

namespace lockstep::sm64 {

inline constexpr float air_drag = 0.35F;

void update_air_with_turn(State& m, const WorldView& world);

/// Follows update_lava_boost_or_twirling.
void steer_freely(State& m);

}  // namespace lockstep::sm64
