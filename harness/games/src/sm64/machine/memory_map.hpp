// The original's structures, and the memory that we add to the console's to hold what the game would allocate.
#pragma once

#include "model/binding.hpp"

namespace lockstep::games::sm64 {

/// Offsets in MarioState, beside those of plain fields.
namespace mario_state {
inline constexpr std::uint32_t size = 0xC8;
inline constexpr std::uint32_t input = 0x02;
inline constexpr std::uint32_t flags = 0x04;
inline constexpr std::uint32_t action = 0x0C;
inline constexpr std::uint32_t terrain_sound = 0x14;
inline constexpr std::uint32_t action_state = 0x18;
inline constexpr std::uint32_t pos = 0x3C;
inline constexpr std::uint32_t vel = 0x48;
inline constexpr std::uint32_t wall = 0x60;
inline constexpr std::uint32_t ceil = 0x64;
inline constexpr std::uint32_t floor = 0x68;
inline constexpr std::uint32_t held_object = 0x7C;
inline constexpr std::uint32_t used_object = 0x80;
inline constexpr std::uint32_t ridden_object = 0x84;
inline constexpr std::uint32_t object = 0x88;
inline constexpr std::uint32_t area = 0x90;
inline constexpr std::uint32_t camera_status = 0x94;
inline constexpr std::uint32_t body = 0x98;
inline constexpr std::uint32_t controller = 0x9C;
inline constexpr std::uint32_t animation_list = 0xA0;
inline constexpr std::uint32_t stars = 0xAA;
inline constexpr std::uint32_t lives = 0xAD;
inline constexpr std::uint32_t health = 0xAE;
inline constexpr std::uint32_t animation_height = 0xB0;
inline constexpr std::uint32_t hurt_counter = 0xB2;
inline constexpr std::uint32_t heal_counter = 0xB3;
inline constexpr std::uint32_t blown_gravity = 0xC4;
}  // namespace mario_state

namespace object {
inline constexpr std::uint32_t size = 0x260;
inline constexpr std::uint32_t node_flags = 0x02;
inline constexpr std::uint16_t is_drawn = 0x01;  ///< One of those.
inline constexpr std::uint32_t drawn_angles = 0x1A;
inline constexpr std::uint32_t drawn_pos = 0x20;
inline constexpr std::uint32_t scale = 0x2C;
inline constexpr std::uint32_t animation_id = 0x38;  ///< The first member of its AnimInfo.
inline constexpr std::uint32_t animation = 0x3C;
inline constexpr std::uint32_t animation_frame = 0x40;
inline constexpr std::uint32_t animation_timer = 0x42;
inline constexpr std::uint32_t animation_frame_fixed = 0x44;
inline constexpr std::uint32_t animation_rate = 0x48;
inline constexpr std::uint32_t throw_matrix = 0x50;
inline constexpr std::uint32_t next = 0x60;  ///< In its list.
inline constexpr std::uint32_t previous = 0x64;
inline constexpr std::uint32_t active_flags = 0x74;
inline constexpr std::uint32_t intangible_timer = 0x9C;
inline constexpr std::uint32_t pos = 0xA0;
inline constexpr std::uint32_t vel = 0xAC;
inline constexpr std::uint32_t forward_vel = 0xB8;
inline constexpr std::uint32_t move_angles = 0xC4;  ///< Pitch, yaw and roll, a word each, as in the other angles.
inline constexpr std::uint32_t face_angles = 0xD0;
inline constexpr std::uint32_t first_shared_word = 0x10C;  ///< Mario's: see port::SharedWords.
inline constexpr std::uint32_t second_shared_word = 0x110;
inline constexpr std::uint32_t long_jump_slow = second_shared_word;
inline constexpr std::uint32_t released_at = second_shared_word;  ///< Hoot's.
inline constexpr std::uint32_t angle_vels = 0x114;
inline constexpr std::uint32_t interaction = 0x130;
inline constexpr std::uint32_t status = 0x134;     ///< In Mario's own object, the signals.
inline constexpr std::uint32_t is_spent = 0x8000;  ///< A bit of that.
inline constexpr std::uint32_t action = 0x14C;
inline constexpr std::uint32_t distance_to_mario = 0x15C;
inline constexpr std::uint32_t value = 0x180;
inline constexpr std::uint32_t parameters = 0x188;
inline constexpr std::uint32_t subtypes = 0x190;
inline constexpr std::uint32_t collision_distance = 0x194;
inline constexpr std::uint32_t hitbox_radius = 0x1F8;
inline constexpr std::uint32_t hitbox_height = 0x1FC;
inline constexpr std::uint32_t hurtbox_radius = 0x200;
inline constexpr std::uint32_t hurtbox_height = 0x204;
inline constexpr std::uint32_t hitbox_down_offset = 0x208;
inline constexpr std::uint32_t behaviour = 0x20C;
inline constexpr std::uint32_t platform = 0x214;
inline constexpr std::uint32_t collision_words = 0x218;
}  // namespace object

namespace surface {
inline constexpr std::uint32_t size = 0x30;
inline constexpr std::uint32_t type = 0x00;
inline constexpr std::uint32_t force = 0x02;
inline constexpr std::uint32_t flags = 0x04;
inline constexpr std::uint32_t vertices = 0x0A;
inline constexpr std::uint32_t owner = 0x2C;
inline constexpr std::uint8_t belongs_to_object = 0x01;
}  // namespace surface

namespace controller_state {
inline constexpr std::uint32_t stick = 0x00;  ///< The pad's x and y, as words.
inline constexpr std::uint32_t held = 0x10;
inline constexpr std::uint32_t pad = 0x18;
}  // namespace controller_state

namespace area_state {
inline constexpr std::uint32_t terrain_type = 0x02;
inline constexpr std::uint32_t terrain_words = 0x08;
inline constexpr std::uint32_t painting_nodes = 0x18;
inline constexpr std::uint32_t instant_warps = 0x1C;
inline constexpr std::uint32_t camera = 0x24;
inline constexpr std::uint32_t whirlpools = 0x2C;
}  // namespace area_state

namespace camera_state {
inline constexpr std::uint32_t yaw = 0x02;
}  // namespace camera_state

namespace camera_status {
inline constexpr std::uint32_t head_angles = 0x16;
}  // namespace camera_status

namespace animation_list {
inline constexpr std::uint32_t table = 0x00;
inline constexpr std::uint32_t loaded = 0x04;  ///< Where the animation in the buffer came from.
}  // namespace animation_list

/// The argument of find_wall_collisions. It starts with a position.
namespace wall_query {
inline constexpr std::uint32_t offset_y = 0x0C;
inline constexpr std::uint32_t radius = 0x10;
inline constexpr std::uint32_t remembered = 0x16;
inline constexpr std::uint32_t walls = 0x18;
}  // namespace wall_query

/// Just past the largest RAM that the console takes, so that it is free in any build.
namespace workspace {
inline constexpr Extent console_ram{0x80000000, 0x800000};

inline constexpr Extent writable{0x80800000, 0x17000};
inline constexpr cpu::Address stack_top = 0x80801FC0;
inline constexpr cpu::Address arguments = 0x80802000;
inline constexpr Extent structures{0x80802100, 0x700};
inline constexpr cpu::Address object = 0x80802100;
inline constexpr cpu::Address area = 0x80802400;
inline constexpr cpu::Address camera = 0x80802480;
inline constexpr cpu::Address camera_status = 0x80802500;
inline constexpr cpu::Address body = 0x80802580;
inline constexpr cpu::Address pad = 0x80802600;
inline constexpr cpu::Address animation_list = 0x80802680;
inline constexpr cpu::Address animation = 0x80802700;
inline constexpr cpu::Address water_boxes = 0x80802800;    ///< A scene's.
inline constexpr cpu::Address terrain_words = 0x80803000;  ///< The level's, then one object's at a time.
inline constexpr cpu::Address solid_object = 0x80816C00;
inline constexpr cpu::Address objects_loaded = 0x80816F00;  ///< A byte for each, which is 1 while it is in the lists.

/// Only for whole frames.
inline constexpr Extent surroundings{0x80817000, 0x25000};
inline constexpr cpu::Address object_lists = 0x80817000;
inline constexpr cpu::Address instant_warps = 0x80817600;
inline constexpr cpu::Address whirlpools = 0x80817640;
inline constexpr cpu::Address paintings = 0x80817700;
inline constexpr cpu::Address spare_object = 0x80817800;  ///< The stand-ins have this address too.
inline constexpr cpu::Address object_pool = 0x80818000;   ///< An object's id is its place here.

/// Past the stand-ins, at 0x80840000. The game reaches animation data through 24-bit addresses.
inline constexpr Extent animation_table{0x80850000, 0x7B0000};

/// Larger than the game's, which hold only the objects that are near Mario.
inline constexpr Extent pools{0x81000000, 0x76000};
inline constexpr cpu::Address surface_pool = pools.at;
inline constexpr cpu::Address node_pool = pools.at + 0x47000;
}  // namespace workspace

}  // namespace lockstep::games::sm64
