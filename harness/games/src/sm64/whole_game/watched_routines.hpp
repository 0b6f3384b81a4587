// The routines whose calls tell what became of Mario on a frame.
#pragma once

#include "console.hpp"

namespace lockstep::games::sm64::watched {

inline constexpr Symbol update{"execute_mario_action", 0x80254830, 0x80254604};
inline constexpr Symbol health{"update_mario_health", 0x80254060, 0x80253E34};
inline constexpr Symbol grab{"mario_check_object_grab", 0x8024CC7C, 0x8024CADC};
inline constexpr Symbol spawn{"init_mario", 0x80254B20, 0x802548BC};
inline constexpr Symbol animation{"geo_set_animation_globals", 0x8027CF38, 0x8027C988};

/// One of these is called for each pass of the action loop.
inline constexpr auto action_groups = std::to_array<Symbol>({
    {"mario_execute_stationary_action", 0x80263898, 0x8026348C},
    {"mario_execute_moving_action", 0x80269954, 0x802694E8},
    {"mario_execute_airborne_action", 0x8026FB04, 0x8026F598},
    {"mario_execute_submerged_action", 0x8027499C, 0x8027442C},
    {"mario_execute_cutscene_action", 0x8025D798, 0x8025D418},
    {"mario_execute_automatic_action", 0x802605D0, 0x802601F8},
    {"mario_execute_object_action", 0x80275FE0, 0x80275A30},
});

/// His update calls these for the objects that he touches. Their names serve as causes.
inline constexpr auto interactions = std::to_array<Symbol>({
    {"interact_bbh_entrance", 0x8024DE4C, 0x8024DCA4},   {"interact_bounce_top", 0x8024F354, 0x8024F194},
    {"interact_breakable", 0x8024F5CC, 0x8024F3F4},      {"interact_bully", 0x8024EE44, 0x8024EC9C},
    {"interact_cannon_base", 0x8024E6EC, 0x8024E544},    {"interact_cap", 0x8024FB30, 0x8024F958},
    {"interact_clam_or_bubba", 0x8024ED84, 0x8024EBDC},  {"interact_coin", 0x8024DB2C, 0x8024D98C},
    {"interact_damage", 0x8024F55C, 0x8024F384},         {"interact_door", 0x8024E420, 0x8024E278},
    {"interact_flame", 0x8024EAD8, 0x8024E930},          {"interact_grabbable", 0x8024FD2C, 0x8024FB54},
    {"interact_hit_from_below", 0x8024F1E0, 0x8024F038}, {"interact_hoot", 0x8024FA60, 0x8024F888},
    {"interact_igloo_barrier", 0x8024E778, 0x8024E5D0},  {"interact_koopa_shell", 0x8024F6A4, 0x8024F4CC},
    {"interact_mr_blizzard", 0x8024F170, 0x8024EFC8},    {"interact_pole", 0x8024F8BC, 0x8024F6E4},
    {"interact_shock", 0x8024EFF8, 0x8024EE50},          {"interact_snufit_bullet", 0x8024EC54, 0x8024EAAC},
    {"interact_star_or_key", 0x8024DC28, 0x8024DA88},    {"interact_strong_wind", 0x8024E9D0, 0x8024E828},
    {"interact_text", 0x80250198, 0x8024FFC0},           {"interact_tornado", 0x8024E7D4, 0x8024E62C},
    {"interact_unknown_08", 0x8024F4AC, 0x8024F2D4},     {"interact_warp", 0x8024DF10, 0x8024DD68},
    {"interact_warp_door", 0x8024E0C4, 0x8024DF1C},      {"interact_water_ring", 0x8024DBF0, 0x8024DA50},
    {"interact_whirlpool", 0x8024E8F0, 0x8024E748},
});

/// What may write to him outside his update, beside the objects' own behaviours.
struct Mover {
    Symbol routine;
    std::string_view cause;
};

inline constexpr auto movers = std::to_array<Mover>({
    {{"apply_mario_platform_displacement", 0x802C8EC0, 0x802C83F0}, "platform_displacement"},
    {{"check_instant_warp", 0x8024A374, 0x8024A27C}, "instant_warp"},
    {{"initiate_painting_warp", 0x8024A85C, 0x8024A6F0}, "painting"},
    {{"level_trigger_warp", 0x8024A9CC, 0x8024A860}, "warp"},
    {{"update_camera", 0x802868F8, 0x80286348}, "camera"},
});

}  // namespace lockstep::games::sm64::watched
