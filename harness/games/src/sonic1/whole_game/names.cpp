// The names of the game's objects and variables.
#include <algorithm>

#include "sonic1/whole_game/player_watch.hpp"

namespace lockstep::games::sonic1 {
namespace {

/// Those that carry him or change his fields. Types that act on him in the same way share a name.
constexpr auto object_causes = std::to_array<std::pair<u8, std::string_view>>({
    {0x0A, "object_drowning"},
    {0x0B, "object_pole"},
    {0x0C, "object_door"},
    {0x11, "object_bridge"},
    {0x15, "object_swinging_platform"},
    {0x18, "object_platform"},
    {0x1A, "object_collapsing_ledge"},
    {0x26, "object_monitor"},
    {0x2A, "object_door"},
    {0x2E, "object_speed_shoes"},
    {0x2F, "object_grassy_platform"},
    {0x30, "object_glass_block"},
    {0x31, "object_stomper"},
    {0x32, "object_button"},
    {0x33, "object_push_block"},
    {0x36, "object_spikes"},
    {0x3B, "object_solid_block"},
    {0x3C, "object_breakable_block"},
    {0x3E, "object_capsule"},
    {0x41, "object_spring"},
    {0x44, "object_edge_wall"},
    {0x45, "object_stomper"},
    {0x46, "object_solid_block"},
    {0x47, "object_bumper"},
    {0x4E, "object_lava_wall"},
    {0x51, "object_breakable_block"},
    {0x52, "object_platform"},
    {0x53, "object_collapsing_floor"},
    {0x56, "object_floating_block"},
    {0x59, "object_platform"},
    {0x5A, "object_platform"},
    {0x5B, "object_staircase"},
    {0x5D, "object_fan"},
    {0x5E, "object_seesaw"},
    {0x61, "object_solid_block"},
    {0x63, "object_conveyor_platform"},
    {0x64, "object_air_bubble"},
    {0x66, "object_junction"},
    {0x67, "object_running_disc"},
    {0x68, "object_conveyor_belt"},
    {0x69, "object_spinning_platform"},
    {0x6B, "object_stomper"},
    {0x6C, "object_platform"},
    {0x6F, "object_spinning_platform"},
    {0x70, "object_solid_block"},
    {0x71, "object_solid_block"},
    {0x72, "object_teleporter"},
    {0x76, "object_solid_block"},
    {0x7B, "object_seesaw"},
    {0x83, "object_collapsing_floor"},
    {0x84, "object_final_boss"},
    {0x85, "object_final_boss"},
    {0x86, "object_final_boss"},
});

struct NamedVariable {
    std::string_view name;
    cpu::Address address;
    std::optional<Type> type;
};

/// A position of the camera is given by its whole pixels.
constexpr auto named_variables = std::to_array<NamedVariable>({
    {"v_player", ram::player, std::nullopt},
    {"v_objspace", ram::objects, std::nullopt},
    {"v_lvlobjspace", 0xFFD800, std::nullopt},
    {"v_lvllayout", ram::layout, std::nullopt},
    {"v_gamemode", ram::game_mode, Type::u8},
    {"v_jpadhold2", ram::held, Type::u8},
    {"v_jpadpress2", ram::pressed, Type::u8},
    {"v_jpadhold1", ram::pad_held, Type::u8},
    {"v_jpadpress1", ram::pad_pressed, Type::u8},
    {"v_demolength", 0xFFF614, Type::u16},
    {"v_vbla_routine", ram::vblank_routine, Type::u8},
    {"v_random", 0xFFF636, Type::u32},
    {"f_pause", 0xFFF63A, Type::u16},
    {"v_waterpos1", ram::water_level, Type::i16},
    {"v_waterpos2", 0xFFF648, Type::i16},
    {"v_waterpos3", 0xFFF64A, Type::i16},
    {"v_screenposx", 0xFFF700, Type::i16},
    {"v_screenposy", 0xFFF704, Type::i16},
    {"v_limitbtm1", 0xFFF726, Type::i16},
    {"v_limitleft2", ram::left_bound, Type::u16},
    {"v_limitright2", ram::right_bound, Type::u16},
    {"v_limittop2", 0xFFF72C, Type::i16},
    {"v_limitbtm2", ram::bottom_bound, Type::i16},
    {"v_lookshift", ram::camera_bias, Type::i16},
    {"v_dle_routine", 0xFFF742, Type::u8},
    {"v_sonspeedmax", ram::top_speed, Type::i16},
    {"v_sonspeedacc", ram::acceleration, Type::i16},
    {"v_sonspeeddec", ram::deceleration, Type::i16},
    {"v_anglebuffer", ram::sensor1_angle, Type::u8},
    {"v_anglebuffer2", ram::sensor2_angle, Type::u8},
    {"v_ssangle", 0xFFF780, Type::u16},
    {"v_ssrotate", 0xFFF782, Type::i16},
    {"v_bossstatus", 0xFFF7A7, Type::u8},
    {"f_lockscreen", ram::screen_locked, Type::u8},
    {"f_wtunnelmode", ram::in_wind_tunnel, Type::u8},
    {"f_playerctrl", ram::held_by_object, Type::u8},
    {"f_slidemode", ram::on_water_slide, Type::u8},
    {"f_lockctrl", ram::pad_ignored, Type::u8},
    {"f_bigring", 0xFFF7CD, Type::u8},
    {"v_itembonus", 0xFFF7D0, Type::u16},
    {"v_timebonus", 0xFFF7D2, Type::u16},
    {"v_ringbonus", 0xFFF7D4, Type::u16},
    {"f_restart", ram::restart, Type::u16},
    {"v_framecount", ram::level_frames, Type::u16},
    {"v_debuguse", ram::debug_mode, Type::u16},
    {"v_vbla_count", ram::vblank_count, Type::u32},
    {"v_vbla_word", ram::vblank_count + 2, Type::u16},
    {"v_vbla_byte", ram::vblank_count + 3, Type::u8},
    {"v_zone", ram::zone, Type::u8},
    {"v_act", ram::act, Type::u8},
    {"v_lives", ram::lives, Type::u8},
    {"v_air", 0xFFFE14, Type::u16},
    {"v_lastspecial", 0xFFFE16, Type::u8},
    {"v_continues", 0xFFFE18, Type::u8},
    {"v_rings", ram::rings, Type::u16},
    {"v_time", 0xFFFE22, Type::u32},
    {"v_timemin", 0xFFFE23, Type::u8},
    {"v_timesec", 0xFFFE24, Type::u8},
    {"v_timecent", 0xFFFE25, Type::u8},
    {"v_score", 0xFFFE26, Type::u32},
    {"v_shield", 0xFFFE2C, Type::u8},
    {"v_invinc", 0xFFFE2D, Type::u8},
    {"v_shoes", ram::has_shoes, Type::u8},
    {"v_lastlamp", 0xFFFE30, Type::u8},
    {"v_emeralds", 0xFFFE57, Type::u8},
    {"f_demo", ram::demo_kind, Type::u16},
    {"v_creditsnum", ram::credits_shown, Type::u16},
    {"v_megadrive", 0xFFFFF8, Type::u8},
    {"f_debugmode", 0xFFFFFA, Type::u16},
});

}  // namespace

std::string_view cause_of_object(u8 type) {
    const auto* found = std::ranges::find(object_causes, type, &std::pair<u8, std::string_view>::first);
    return found == object_causes.end() ? "object_other" : found->second;
}

std::optional<Variable> find_variable(std::string_view symbol) {
    const auto* found = std::ranges::find(named_variables, symbol, &NamedVariable::name);
    return found == named_variables.end() ? std::nullopt : std::optional(Variable{found->address, found->type});
}

}  // namespace lockstep::games::sonic1
