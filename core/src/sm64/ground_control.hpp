// How the stick, slopes and friction change Mario's speed on the ground.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64 {

/// Adds the slope's pull, and makes a level velocity of his forward speed. Follows apply_slope_accel.
void follow_slope(Mario& m);

/// Keeps that share of his speed on level ground. Follows apply_landing_accel.
void coast(Mario& m, Float keep);

/// Returns whether he stopped. Follows apply_slope_decel.
bool brake(Mario& m, Float strength);

struct Pace {
    Float target;
    Float drag;  ///< Each frame's gain is less by his speed over this.
    Float limit;
};

/// Speed and facing on foot, on a shell and on the bed of the sea.
void steer(Mario& m, Pace pace);

/// Follows update_walking_speed.
void steer_on_foot(Mario& m);

/// Returns whether he stopped. Follows update_decelerating_speed.
bool slow_to_rest(Mario& m);

/// Returns whether he stopped. Follows update_sliding.
bool steer_slide(Mario& m, Float stop_below);

/// The end of a skid or slide at a wall. Follows slide_bonk.
void stop_at_wall(Mario& m, Action if_fast, Action if_slow);

}  // namespace lockstep::sm64
