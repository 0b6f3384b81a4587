// The fields that the game keeps just as they are, in Mario's state and in his object.
#pragma once

#include <array>
#include <string_view>

#include "memory_map.hpp"

namespace lockstep::games::sm64 {

struct PlainField {
    std::string_view name;
    std::uint32_t offset;
};

inline constexpr auto fields_in_mario = std::to_array<PlainField>({
    {"action", mario_state::action},
    {"prev_action", 0x10},
    {"action_state", mario_state::action_state},
    {"action_timer", 0x1A},
    {"action_arg", 0x1C},
    {"intended_mag", 0x20},
    {"intended_yaw", 0x24},
    {"invincible_timer", 0x26},
    {"wall_kick_timer", 0x2A},
    {"double_jump_timer", 0x2B},
    {"face_pitch", 0x2C},
    {"face_yaw", 0x2E},
    {"face_roll", 0x30},
    {"pitch_vel", 0x32},
    {"yaw_vel", 0x34},
    {"slide_yaw", 0x38},
    {"twirl_yaw", 0x3A},
    {"x", mario_state::pos},
    {"y", mario_state::pos + 4},
    {"z", mario_state::pos + 8},
    {"vel_x", mario_state::vel},
    {"vel_y", mario_state::vel + 4},
    {"vel_z", mario_state::vel + 8},
    {"forward_vel", 0x54},
    {"slide_vel_x", 0x58},
    {"slide_vel_z", 0x5C},
    {"ceil_height", 0x6C},
    {"floor_height", 0x70},
    {"floor_yaw", 0x74},
    {"water_level", 0x76},
    {"health", mario_state::health},
    {"hurt_counter", mario_state::hurt_counter},
    {"heal_counter", mario_state::heal_counter},
    {"squish_timer", 0xB4},
    {"cap_timer", 0xB6},
    {"peak_height", 0xBC},
    {"quicksand_depth", 0xC0},
    {"blown_gravity", mario_state::blown_gravity},
});

inline constexpr auto fields_in_object = std::to_array<PlainField>({
    {"gfx_x", object::drawn_pos},
    {"gfx_y", object::drawn_pos + 4},
    {"gfx_z", object::drawn_pos + 8},
    {"anim_id", object::animation_id},
    {"anim_frame", object::animation_frame},
    {"anim_frame_fixed", object::animation_frame_fixed},
    {"anim_accel", object::animation_rate},
});

}  // namespace lockstep::games::sm64
