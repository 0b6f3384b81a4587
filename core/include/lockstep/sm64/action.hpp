// Mario's actions, under the game's own numbers.
#pragma once

#include <span>
#include <string_view>

#include "lockstep/guest/integers.hpp"

namespace lockstep::sm64 {

/// Bits 0 to 8 identify an action, and the others are its traits. A state may hold a number that has no name here.
enum class Action : u32 {
    none = 0,

    // In the air.
    jump = 0x03000880,
    double_jump = 0x03000881,
    triple_jump = 0x01000882,
    backflip = 0x01000883,
    steep_jump = 0x03000885,
    wall_kick_air = 0x03000886,
    side_flip = 0x01000887,
    long_jump = 0x03000888,
    dive = 0x0188088A,
    freefall = 0x0100088C,
    butt_slide_air = 0x0300088E,
    vertical_wind = 0x1008089C,
    twirling = 0x108008A4,
    forward_rollout = 0x010008A6,
    air_hit_wall = 0x000008A7,
    ground_pound = 0x008008A9,
    slide_kick = 0x018008AA,
    jump_kick = 0x018008AC,
    backward_rollout = 0x010008AD,
    backward_air_kb = 0x010208B0,
    forward_air_kb = 0x010208B1,
    hard_forward_air_kb = 0x010208B2,
    hard_backward_air_kb = 0x010208B3,
    soft_bonk = 0x010208B6,
    lava_boost = 0x010208B7,

    // On the ground, a ledge or a ceiling.
    idle = 0x0C400201,
    panting = 0x0C400205,
    standing_against_wall = 0x0C400209,
    coughing = 0x0C40020A,
    in_quicksand = 0x0002020D,
    crouching = 0x0C008220,
    start_crouching = 0x0C008221,
    stop_crouching = 0x0C008222,
    start_crawling = 0x0C008223,
    stop_crawling = 0x0C008224,
    slide_kick_slide_stop = 0x08000225,
    backflip_land_stop = 0x0800022F,
    jump_land_stop = 0x0C000230,
    double_jump_land_stop = 0x0C000231,
    freefall_land_stop = 0x0C000232,
    side_flip_land_stop = 0x0C000233,
    twirl_land = 0x18800238,
    lava_boost_land = 0x08000239,
    triple_jump_land_stop = 0x0800023A,
    long_jump_land_stop = 0x0800023B,
    ground_pound_land = 0x0080023C,
    braking_stop = 0x0C00023D,
    butt_slide_stop = 0x0C00023E,
    walking = 0x04000440,
    turning_around = 0x00000443,
    finish_turning_around = 0x00000444,
    braking = 0x04000445,
    crawling = 0x04008448,
    decelerating = 0x0400044A,
    butt_slide = 0x00840452,
    stomach_slide = 0x008C0453,
    dive_slide = 0x00880456,
    move_punching = 0x00800457,
    crouch_slide = 0x04808459,
    slide_kick_slide = 0x0080045A,
    hard_backward_ground_kb = 0x00020460,
    hard_forward_ground_kb = 0x00020461,
    backward_ground_kb = 0x00020462,
    forward_ground_kb = 0x00020463,
    ground_bonk = 0x00020466,
    jump_land = 0x04000470,
    freefall_land = 0x04000471,
    double_jump_land = 0x04000472,
    side_flip_land = 0x04000473,
    quicksand_jump_land = 0x00000476,
    triple_jump_land = 0x04000478,
    long_jump_land = 0x00000479,
    backflip_land = 0x0400047A,
    start_hanging = 0x08200348,
    hanging = 0x00200349,
    hang_moving = 0x0020054A,
    ledge_grab = 0x0800034B,
    ledge_climb_slow_1 = 0x0000054C,
    ledge_climb_slow_2 = 0x0000054D,
    ledge_climb_down = 0x0000054E,
    ledge_climb_fast = 0x0000054F,
    punching = 0x00800380,
    stomach_slide_stop = 0x00000386,

    // Not modelled, but a modelled action can lead to them.
    start_sleeping = 0x0C400202,
    shivering = 0x0C40020B,
    flying_triple_jump = 0x03000894,
    water_plunge = 0x300022E2,
    water_action_end = 0x300022C2,
    flutter_kick = 0x300024D2,
    metal_water_falling = 0x000042F4,
    standing_death = 0x00021311,
    quicksand_death = 0x00021312,
    death_on_stomach = 0x00021315,
    death_on_back = 0x00021316,
    squished = 0x00020339,
    head_stuck_in_ground = 0x0002033A,
    butt_stuck_in_ground = 0x0002033B,
    feet_stuck_in_ground = 0x0002033C,
    suffocation = 0x00021314,
};

struct ActionInfo {
    Action action;
    std::string_view name;
    bool modelled;
};

/// Every action named above but `none`.
std::span<const ActionInfo> known_actions();

/// Empty for a number that has no name.
std::string_view name_of(Action action);

bool is_modelled(Action action);

}  // namespace lockstep::sm64
