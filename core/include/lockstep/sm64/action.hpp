// Mario's actions, under the game's own numbers.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "lockstep/guest/integers.hpp"

namespace lockstep::sm64 {

/// Bits 0 to 8 identify an action, and the others are its traits. A state may hold a number that has no name here.
enum class Action : u32 {
    none = 0,

    jump = 0x03000880,
    double_jump = 0x03000881,
    triple_jump = 0x01000882,
    backflip = 0x01000883,
    steep_jump = 0x03000885,
    wall_kick_air = 0x03000886,
    side_flip = 0x01000887,
    long_jump = 0x03000888,
    freefall = 0x0100088C,
    air_hit_wall = 0x000008A7,
    forward_rollout = 0x010008A6,
    backward_rollout = 0x010008AD,

    dive = 0x0188088A,
    jump_kick = 0x018008AC,
    slide_kick = 0x018008AA,
    ground_pound = 0x008008A9,
    punching = 0x00800380,
    move_punching = 0x00800457,

    twirling = 0x108008A4,
    lava_boost = 0x010208B7,
    vertical_wind = 0x1008089C,
    butt_slide_air = 0x0300088E,

    soft_bonk = 0x010208B6,
    ground_bonk = 0x00020466,
    backward_air_kb = 0x010208B0,
    forward_air_kb = 0x010208B1,
    hard_backward_air_kb = 0x010208B3,
    hard_forward_air_kb = 0x010208B2,
    backward_ground_kb = 0x00020462,
    forward_ground_kb = 0x00020463,
    hard_backward_ground_kb = 0x00020460,
    hard_forward_ground_kb = 0x00020461,

    walking = 0x04000440,
    decelerating = 0x0400044A,
    braking = 0x04000445,
    braking_stop = 0x0C00023D,
    turning_around = 0x00000443,
    finish_turning_around = 0x00000444,
    crawling = 0x04008448,

    crouch_slide = 0x04808459,
    dive_slide = 0x00880456,
    butt_slide = 0x00840452,
    butt_slide_stop = 0x0C00023E,
    stomach_slide = 0x008C0453,
    stomach_slide_stop = 0x00000386,
    slide_kick_slide = 0x0080045A,
    slide_kick_slide_stop = 0x08000225,

    jump_land = 0x04000470,
    jump_land_stop = 0x0C000230,
    double_jump_land = 0x04000472,
    double_jump_land_stop = 0x0C000231,
    triple_jump_land = 0x04000478,
    triple_jump_land_stop = 0x0800023A,
    backflip_land = 0x0400047A,
    backflip_land_stop = 0x0800022F,
    side_flip_land = 0x04000473,
    side_flip_land_stop = 0x0C000233,
    long_jump_land = 0x00000479,
    long_jump_land_stop = 0x0800023B,
    freefall_land = 0x04000471,
    freefall_land_stop = 0x0C000232,
    quicksand_jump_land = 0x00000476,
    ground_pound_land = 0x0080023C,
    lava_boost_land = 0x08000239,
    twirl_land = 0x18800238,

    idle = 0x0C400201,
    panting = 0x0C400205,
    coughing = 0x0C40020A,
    in_quicksand = 0x0002020D,
    standing_against_wall = 0x0C400209,
    crouching = 0x0C008220,
    start_crouching = 0x0C008221,
    stop_crouching = 0x0C008222,
    start_crawling = 0x0C008223,
    stop_crawling = 0x0C008224,

    ledge_grab = 0x0800034B,
    ledge_climb_slow_1 = 0x0000054C,
    ledge_climb_slow_2 = 0x0000054D,
    ledge_climb_fast = 0x0000054F,
    ledge_climb_down = 0x0000054E,

    start_hanging = 0x08200348,
    hanging = 0x00200349,
    hang_moving = 0x0020054A,

    water_plunge = 0x300022E2,
    water_idle = 0x380022C0,
    hold_water_idle = 0x380022C1,
    water_action_end = 0x300022C2,
    hold_water_action_end = 0x300022C3,
    breaststroke = 0x300024D0,
    hold_breaststroke = 0x300024D3,
    swimming_end = 0x300024D1,
    hold_swimming_end = 0x300024D4,
    flutter_kick = 0x300024D2,
    hold_flutter_kick = 0x300024D5,
    water_shell_swimming = 0x300024D6,
    water_punch = 0x300024E1,
    water_throw = 0x300024E0,
    water_jump = 0x01000889,
    hold_water_jump = 0x010008A3,

    backward_water_kb = 0x300222C5,
    forward_water_kb = 0x300222C6,
    water_shocked = 0x300222C8,
    drowning = 0x300032C4,
    water_death = 0x300032C7,
    caught_in_whirlpool = 0x300222E3,

    metal_water_standing = 0x080042F0,
    hold_metal_water_standing = 0x080042F1,
    metal_water_walking = 0x000044F2,
    hold_metal_water_walking = 0x000044F3,
    metal_water_jump = 0x000044F8,
    hold_metal_water_jump = 0x000044F9,
    metal_water_falling = 0x000042F4,
    hold_metal_water_falling = 0x000042F5,
    metal_water_jump_land = 0x000044FA,
    hold_metal_water_jump_land = 0x000044FB,
    metal_water_fall_land = 0x000042F6,
    hold_metal_water_fall_land = 0x000042F7,

    flying_triple_jump = 0x03000894,
    flying = 0x10880899,
    special_triple_jump = 0x030008AF,

    in_cannon = 0x00001371,
    shot_from_cannon = 0x00880898,

    riding_shell_ground = 0x20810446,
    riding_shell_jump = 0x0281089A,
    riding_shell_fall = 0x0081089B,

    grab_pole_slow = 0x00100341,
    grab_pole_fast = 0x00100342,
    holding_pole = 0x08100340,
    climbing_pole = 0x00100343,
    top_of_pole_transition = 0x00100344,
    top_of_pole = 0x00100345,
    top_of_pole_jump = 0x0300088D,

    picking_up = 0x00000383,
    dive_picking_up = 0x00000385,
    placing_down = 0x00000387,
    throwing = 0x80000588,
    heavy_throw = 0x80000589,
    air_throw = 0x830008AB,
    air_throw_land = 0x80000A36,

    hold_idle = 0x08000207,
    hold_panting_unused = 0x08000206,
    hold_heavy_idle = 0x08000208,
    hold_walking = 0x00000442,
    hold_heavy_walking = 0x00000447,
    hold_decelerating = 0x0000044B,
    hold_jump = 0x030008A0,
    hold_freefall = 0x010008A1,
    hold_jump_land = 0x00000474,
    hold_freefall_land = 0x00000475,
    hold_jump_land_stop = 0x08000234,
    hold_freefall_land_stop = 0x08000235,
    hold_quicksand_jump_land = 0x00000477,
    hold_butt_slide = 0x00840454,
    hold_butt_slide_air = 0x010008A2,
    hold_butt_slide_stop = 0x0800043F,
    hold_stomach_slide = 0x008C0455,
    crazy_box_bounce = 0x000008AE,

    picking_up_bowser = 0x00000390,
    holding_bowser = 0x00000391,
    releasing_bowser = 0x00000392,

    grabbed = 0x00020370,
    thrown_forward = 0x010208BD,
    thrown_backward = 0x010208BE,
    riding_hoot = 0x000004A8,
    tornado_twirling = 0x10020372,
    getting_blown = 0x010208B8,

    burning_ground = 0x00020449,
    burning_jump = 0x010208B4,
    burning_fall = 0x010208B5,

    soft_backward_ground_kb = 0x00020464,
    soft_forward_ground_kb = 0x00020465,
    shockwave_bounce = 0x00020226,
    death_exit_land = 0x00020467,
    shocked = 0x00020338,
    squished = 0x00020339,
    head_stuck_in_ground = 0x0002033A,
    butt_stuck_in_ground = 0x0002033B,
    feet_stuck_in_ground = 0x0002033C,

    first_person = 0x0C000227,
    start_sleeping = 0x0C400202,
    sleeping = 0x0C000203,
    waking_up = 0x0C000204,
    shivering = 0x0C40020B,

    disappeared = 0x00001300,
    intro_cutscene = 0x04001301,
    star_dance_exit = 0x00001302,
    star_dance_water = 0x00001303,
    fall_after_star_grab = 0x00001904,
    reading_automatic_dialog = 0x20001305,
    reading_npc_dialog = 0x20001306,
    star_dance_no_exit = 0x00001307,
    reading_sign = 0x00001308,
    jumbo_star_cutscene = 0x00001909,
    waiting_for_dialog = 0x0000130A,
    debug_free_move = 0x0000130F,
    standing_death = 0x00021311,
    quicksand_death = 0x00021312,
    electrocution = 0x00021313,
    suffocation = 0x00021314,
    death_on_stomach = 0x00021315,
    death_on_back = 0x00021316,
    eaten_by_bubba = 0x00021317,
    end_peach_cutscene = 0x00001918,
    credits_cutscene = 0x00001319,
    end_waving_cutscene = 0x0000131A,
    pulling_door = 0x00001320,
    pushing_door = 0x00001321,
    warp_door_spawn = 0x00001322,
    emerge_from_pipe = 0x00001923,
    spawn_spin_airborne = 0x00001924,
    spawn_spin_landing = 0x00001325,
    exit_airborne = 0x00001926,
    exit_land_save_dialog = 0x00001327,
    death_exit = 0x00001928,
    unused_death_exit = 0x00001929,
    falling_death_exit = 0x0000192A,
    special_exit_airborne = 0x0000192B,
    special_death_exit = 0x0000192C,
    falling_exit_airborne = 0x0000192D,
    unlocking_key_door = 0x0000132E,
    unlocking_star_door = 0x0000132F,
    entering_star_door = 0x00001331,
    spawn_no_spin_airborne = 0x00001932,
    spawn_no_spin_landing = 0x00001333,
    bbh_enter_jump = 0x00001934,
    bbh_enter_spin = 0x00001535,
    teleport_fade_out = 0x00001336,
    teleport_fade_in = 0x00001337,
    putting_on_cap = 0x0000133D,
};

/// The actions above are in the order of their families. Cutscenes are not modelled.
enum class Family : u8 {
    jumps,
    attacks,
    drifting,
    knockback,
    walking,
    sliding,
    landing,
    standing,
    ledges,
    ceilings,
    swimming,
    water_perils,
    metal_water,
    flying,
    cannon,
    shell,
    poles,
    lifting,
    carrying,
    bowser,
    carried,
    burning,
    stunned,
    resting,
    cutscenes,
};

struct ActionInfo {
    Action action;
    std::string_view name;
    bool modelled;
    Family family;
};

/// Every action named above but `none`.
std::span<const ActionInfo> known_actions();

/// Empty for a number that has no name.
std::string_view name_of(Action action);

bool is_modelled(Action action);

/// Nothing for a number that has no name.
std::optional<Family> family_of(Action action);

std::string_view name_of(Family family);

}  // namespace lockstep::sm64
