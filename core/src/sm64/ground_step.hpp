// Moving along the ground for one frame.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64 {

enum class GroundStep { moved, left_ground, hit_wall };

/// Four quarter steps. Follows perform_ground_step.
GroundStep ground_step(Mario& m);

/// The same, and he enters freefall if the ground ends.
GroundStep ground_step_or_fall(Mario& m);

/// No speed of his own, though sand and wind may carry him. Follows stationary_ground_step.
void stand_still(Mario& m);

/// From any height above it, which is how downwarps happen.
inline void snap_to_floor(State& m) {
    m.pos.y = m.floor_height;
    m.gfx_pos = m.pos;
}

/// For crawling and sliding, after a step that stayed on the ground. Follows align_with_floor.
void lie_on_floor(Mario& m);

}  // namespace lockstep::sm64
