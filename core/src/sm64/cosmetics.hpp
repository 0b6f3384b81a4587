// Arithmetic that the game does only for sound and looks. Its results are dropped, but it can crash the console.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64::cosmetics {

/// Follows play_far_fall_sound.
void scream_in_long_fall(const State& m);

/// On the first frame of a plunge, the game asks how far he fell.
void splash(const State& m);

/// Follows play_knockback_sound.
void grunt(const Mario& m);

/// Follows adjust_sound_for_speed.
void pitch_sliding_sound(const State& m);

/// Follows tilt_body_running.
void lean_with_slope(const Mario& m);

/// Follows tilt_body_walking and tilt_body_ground_shell.
void lean_into_turn(const State& m, Angle turn);

/// Follows mtxf_align_terrain_triangle.
void tilt_to_floor(const Mario& m);

}  // namespace lockstep::sm64::cosmetics
