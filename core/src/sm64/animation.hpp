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
    climb_pole = 5,
    grab_pole = 6,
    swing_onto_pole = 7,
    swing_to_rest = 8,
    handstand = 9,
    handstand_jump = 10,
    into_handstand = 11,
    out_of_handstand = 12,
    hold_pole = 13,
    stiff = 14,
    skid = 15,
    skid_stop = 16,
    fast_long_jump_land = 17,
    slow_long_jump_land = 18,
    fast_long_jump = 19,
    slow_long_jump = 20,
    float_on_stomach = 21,
    carry_walk = 22,
    carry_run = 23,
    carry_slow_walk = 24,
    warm_hands = 25,
    stop_shivering = 26,
    shiver = 27,
    ledge_climb_down = 28,
    lava_boost_land = 40,
    lava_boost = 41,
    fly = 42,
    hang_from_hoot = 43,
    fall_on_stomach = 44,
    knocked_forward = 45,
    cough = 48,
    hold_ledge = 51,
    fast_ledge_climb = 52,
    grab_ceiling = 53,
    head_stuck = 57,
    ground_pound_land = 58,
    ground_pound_from_flight = 59,
    ground_pound_spin = 60,
    ground_pound = 61,
    butt_stuck = 62,
    carry_idle = 63,
    carry_jump_land = 64,
    carry_jump = 65,
    carry_fall_land = 66,
    carry_fall = 67,
    carry_fall_from_slide = 68,
    carry_butt_slide = 69,
    carry_butt_slide_stop = 70,
    ride_shell = 71,
    walk = 72,
    jump_on_shell = 74,
    double_jump_land = 75,
    double_jump_fall = 76,
    jump = 77,
    jump_land = 78,
    jump_kick = 79,
    double_jump_rise = 80,
    air_throw = 82,
    fall_from_slide_kick = 83,
    feet_stuck = 85,
    fall = 86,
    fall_land = 87,
    struggle = 88,
    lift_heavy = 89,
    stomach_slide_stop = 90,
    spread_wings = 91,
    swing_right_hand = 92,
    swing_left_hand = 93,
    ground_throw = 101,
    kick = 102,
    first_punch = 103,
    second_punch = 104,
    first_punch_return = 105,
    second_punch_return = 106,
    lift_light = 107,
    push = 108,
    mount_shell = 109,
    place_down = 110,
    roll_forward = 111,
    roll_backward = 112,
    sweep_kick = 113,
    run = 114,
    nudged_backward = 116,
    nudged_forward = 117,
    drown_in_sand = 118,
    stand_in_sand = 119,
    wade_in_sand = 120,
    shocked = 122,
    stagger_backward = 123,
    stagger_forward = 124,
    heavy_idle = 125,
    stand_against_wall = 126,
    sidle_left = 127,
    sidle_right = 128,
    stretch = 129,
    scratch = 130,
    yawn = 131,
    sit_down = 132,
    sleep_sitting = 133,
    lie_down = 134,
    sleep_lying = 135,
    dive = 136,
    stomach_slide = 137,
    ground_bonk = 138,
    rise_with_object = 139,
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
    knocked_backward_in_water = 158,
    carry_stroke = 159,
    carry_glide = 160,
    carry_flutter_kick = 161,
    carry_stop_swimming = 162,
    settle_with_catch = 163,
    carry_tread_water = 164,
    gasp = 165,
    drown = 166,
    die_in_water = 167,
    knocked_forward_in_water = 168,
    sink = 169,
    stroke = 170,
    glide = 171,
    flutter_kick = 172,
    stop_swimming = 173,
    water_catch = 174,
    water_miss = 175,
    water_reach = 176,
    water_throw = 177,
    tread_water = 178,
    grab_bowser = 181,
    swing_bowser = 182,
    release_bowser = 183,
    hold_bowser = 184,
    heavy_throw = 185,
    pant = 186,
    heavy_walk = 187,
    turn_skid = 188,
    turn_finish = 189,
    side_flip_land = 190,
    side_flip = 191,
    triple_jump_land = 192,
    triple_jump = 193,
    first_person = 194,
    look_left = 195,
    look_right = 196,
    look_ahead = 197,
    hang_left_hand = 198,
    hang_right_hand = 199,
    wake_sitting = 200,
    wake_lying = 201,
    start_tiptoe = 202,
    wall_kick = 203,
    touch_wall = 204,
    updraft_flip = 207,
    flying_triple_jump = 208,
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

/// Makes `frame` the next one. Follows set_anim_to_frame.
void skip_animation_to(State& m, i16 frame);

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

/// The frame that the next advance will reach.
i16 next_animation_frame(const State& m);

}  // namespace lockstep::sm64
