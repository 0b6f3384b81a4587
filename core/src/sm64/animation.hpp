// Animation timing. It is physics: landings, punches and climbs end on animation frames.
#pragma once

#include "lockstep/sm64/state.hpp"

namespace lockstep::sm64 {

/// Those that the modelled actions play, under the game's numbers.
enum class Animation : i16 {
    slow_ledge_climb = 0,
    fall_on_back = 1,
    knocked_backward = 2,
    backflip = 4,
    skid = 15,
    skid_stop = 16,
    fast_long_jump_land = 17,
    slow_long_jump_land = 18,
    fast_long_jump = 19,
    slow_long_jump = 20,
    float_on_stomach = 21,
    ledge_climb_down = 28,
    lava_boost_land = 40,
    lava_boost = 41,
    fall_on_stomach = 44,
    knocked_forward = 45,
    cough = 48,
    hold_ledge = 51,
    fast_ledge_climb = 52,
    grab_ceiling = 53,
    ground_pound_land = 58,
    ground_pound_from_flight = 59,
    ground_pound_spin = 60,
    ground_pound = 61,
    walk = 72,
    double_jump_land = 75,
    double_jump_fall = 76,
    jump = 77,
    jump_land = 78,
    jump_kick = 79,
    double_jump_rise = 80,
    fall_from_slide_kick = 83,
    fall = 86,
    fall_land = 87,
    stomach_slide_stop = 90,
    swing_right_hand = 92,
    swing_left_hand = 93,
    kick = 102,
    first_punch = 103,
    second_punch = 104,
    first_punch_return = 105,
    second_punch_return = 106,
    push = 108,
    roll_forward = 111,
    roll_backward = 112,
    sweep_kick = 113,
    run = 114,
    drown_in_sand = 118,
    stand_in_sand = 119,
    wade_in_sand = 120,
    stagger_backward = 123,
    stagger_forward = 124,
    stand_against_wall = 126,
    sidle_left = 127,
    sidle_right = 128,
    dive = 136,
    stomach_slide = 137,
    ground_bonk = 138,
    slide_kick = 140,
    slide_kick_stop = 141,
    butt_slide_stop = 143,
    fall_from_slide = 144,
    butt_slide = 145,
    tiptoe = 146,
    twirl_land = 147,
    twirl = 148,
    start_twirl = 149,
    stop_crouch = 150,
    start_crouch = 151,
    crouch = 152,
    crawl = 153,
    stop_crawl = 154,
    start_crawl = 155,
    pant = 186,
    turn_skid = 188,
    turn_finish = 189,
    side_flip_land = 190,
    side_flip = 191,
    triple_jump_land = 192,
    triple_jump = 193,
    look_left = 195,
    look_right = 196,
    look_ahead = 197,
    hang_left_hand = 198,
    hang_right_hand = 199,
    start_tiptoe = 202,
    wall_kick = 203,
    touch_wall = 204,
    updraft_flip = 207,
};

/// Starts it unless it is playing, and returns its frame. Follows set_mario_animation.
i16 play(State& m, Animation animation);

/// For an animation that runs forwards. Follows set_mario_anim_with_accel.
void play_at_rate(State& m, Animation animation, i32 rate);

/// Frames a frame, in 16.16. This is where high speeds crash the console.
inline i32 animation_rate(Float frames) {
    return (frames * 65536.0F).truncated();
}

/// Makes the next `play` start afresh.
inline void forget_animation(State& m) {
    m.animation.id = -1;
}

i16 animation_length(const State& m);

inline bool on_last_frame(const State& m) {
    return m.animation.frame + 1 == animation_length(m);
}

/// From the last frame but one. Follows is_anim_past_end.
inline bool near_last_frame(const State& m) {
    return m.animation.frame >= animation_length(m) - 2;
}

/// Whether the next advance of a forward animation reaches `frame`. Follows is_anim_past_frame.
bool animation_passes(const State& m, i16 frame);

/// The game does this while drawing. Follows geo_update_animation_frame.
void advance_animation(State& m);

}  // namespace lockstep::sm64
