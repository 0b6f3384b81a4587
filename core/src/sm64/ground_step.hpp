// Moving along the ground for one frame.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64 {

enum class GroundStep { moved, left_ground, hit_wall };

/// Four quarter steps. Follows perform_ground_step.
GroundStep ground_step(Mario& m);

/// The same, and he enters `fall` if the ground ends.
GroundStep ground_step_or_fall(Mario& m, Action fall = Action::freefall);

/// No speed of his own, though sand and wind may carry him. Follows stationary_ground_step.
void stand_still(Mario& m);

/// The same, and he enters `next` as the animation ends.
void stand_and_play(Mario& m, Animation animation, Action next);

/// From any height above it, which is how downwarps happen.
inline void snap_to_floor(State& m) {
    m.pos.y = m.floor_height;
    m.gfx_pos = m.pos;
}

/// Follows stop_and_set_height_to_floor.
inline void stop_on_floor(State& m) {
    set_forward_vel(m, 0);
    m.vel.y = 0;
    snap_to_floor(m);
}

/// For crawling and sliding, after a step that stayed on the ground. Follows align_with_floor.
void lie_on_floor(Mario& m);

}  // namespace lockstep::sm64
