// The animations of walking. They keep their own state in the action's timer, state and argument.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64 {

/// Tiptoeing, walking or running, by speed. Follows anim_and_audio_for_walk.
void animate_gait(Mario& m);

/// Follows anim_and_audio_for_hold_walk.
void animate_gait_with_object(State& m);

struct Shuffle {
    Action fall;
    Animation on_ice;
    Animation stepping;
    Float speed_per_frame;  ///< The speed at which that plays one frame a frame.
};

/// A step of slowing down, with or without an object.
void shuffle(Mario& m, const Shuffle& style);

/// Plays it by his speed, but never stops.
inline void animate_steps(State& m, Animation animation, Float speed_per_frame) {
    play_at_rate(m, animation, std::max(animation_rate(m.forward_vel / speed_per_frame), 0x1000));
}

/// He set out from `start` in this frame. Follows push_or_sidle_wall.
void push_or_sidle(Mario& m, const Vec3& start);

/// The state of `walking` while he sidles. Its argument is then the yaw that faces the wall.
inline constexpr u16 sidling = 1;

}  // namespace lockstep::sm64
