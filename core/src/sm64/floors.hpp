// What the floor under Mario does to him: grip, slopes, quicksand and wind.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64 {

enum class Grip { very_slippery, slippery, normal, not_slippery };

struct Friction {
    // A floor is a slope, makes him slide, or is steep when the y of its normal is at most these.
    float slope_from;
    float slide_from;
    float steep_from;

    float slope_pull;  ///< Gained a frame on foot, times the sine of the slope.
    float slide_pull;  ///< The same when sliding.
    float slide_keep;  ///< The share of his speed that a slide keeps each frame.
    float braking;
};

/// Follows mario_get_floor_class.
Grip grip_of(const Mario& m);
const Friction& friction_of(Grip grip);

inline const Friction& friction_of(const Mario& m) {
    return friction_of(grip_of(m));
}

inline bool faces_downhill(const State& m) {
    return roughly_aligned(m.floor_yaw, m.face_yaw);
}

/// These follow mario_floor_is_slope, mario_floor_is_slippery and mario_floor_is_steep.
bool floor_is_slope(const Mario& m);
bool floor_is_slippery(const Mario& m);
bool floor_is_steep(const Mario& m);

/// Follows should_begin_sliding.
bool loses_footing(const Mario& m);

/// How far his feet are above the floor `distance` behind him. Follows find_floor_height_relative_polar.
Float drop_behind(const Mario& m, Float distance);

/// Follows find_floor_slope.
Angle slope_toward(const Mario& m, Angle yaw);

/// Returns whether it killed him. Follows mario_update_quicksand.
bool sink_in_quicksand(Mario& m, Float rate);

/// Adds moving sand or wind to his velocity, and returns whether there is any.
bool add_floor_push(Mario& m);

}  // namespace lockstep::sm64
