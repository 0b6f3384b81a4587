// The animations of walking. They keep their own state in the action's timer, state and argument.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64 {

/// Tiptoeing, walking or running, by speed. Follows anim_and_audio_for_walk.
void animate_gait(Mario& m);

/// He set out from `start` in this frame. Follows push_or_sidle_wall.
void push_or_sidle(Mario& m, const Vec3& start);

/// The state of `walking` while he sidles. Its argument is then the yaw that faces the wall.
inline constexpr u16 sidling = 1;

}  // namespace lockstep::sm64
