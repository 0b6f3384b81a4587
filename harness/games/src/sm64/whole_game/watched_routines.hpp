// The routines whose calls tell what became of Mario on a frame.
#pragma once

#include "console.hpp"

namespace lockstep::games::sm64::watched {

inline constexpr Symbol update{"execute_mario_action", 0x80254830, 0x80254604};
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

// What the reference does for itself, outside his update.
inline constexpr Symbol instant_warp{"check_instant_warp", 0x8024A374, 0x8024A27C};
inline constexpr Symbol displacement{"apply_mario_platform_displacement", 0x802C8EC0, 0x802C83F0};
inline constexpr Symbol contacts{"detect_object_collisions", 0x802C9724, 0x802C8C44};
inline constexpr Symbol push{"cur_obj_push_mario_away", 0x802A3818, 0x802A3070};
inline constexpr Symbol push_within_reach{"cur_obj_push_mario_away_from_cylinder", 0x802A390C, 0x802A3164};
inline constexpr Symbol body{"copy_mario_state_to_object", 0x8029C780, 0x8029C000};
inline constexpr Symbol footing{"update_mario_platform", 0x802C89F0, 0x802C7F20};
inline constexpr Symbol painting{"initiate_painting_warp", 0x8024A85C, 0x8024A6F0};

/// What else may write to him outside his update, beside the objects' own behaviours.
struct Mover {
    Symbol routine;
    std::string_view cause;
};

inline constexpr auto movers = std::to_array<Mover>({
    {{"level_trigger_warp", 0x8024A9CC, 0x8024A860}, "warp"},
    {{"update_camera", 0x802868F8, 0x80286348}, "camera"},
});

}  // namespace lockstep::games::sm64::watched
