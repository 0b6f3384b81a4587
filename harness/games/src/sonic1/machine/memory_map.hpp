// Where both revisions keep things in the console's RAM.
#pragma once

#include "cpu/architecture.hpp"

namespace lockstep::games::sonic1::ram {

using cpu::Address;

inline constexpr Address start = 0xFF0000;
inline constexpr Address size = 0x10000;

inline constexpr Address chunks = 0xFF0000;  ///< From chunk 1.
inline constexpr Address layout = 0xFFA400;
/// The game keeps this table in the cartridge, but reaches it through a pointer. Here it takes the place of the blocks'
/// graphics, which the player does not read.
inline constexpr Address block_shapes = 0xFFB000;
inline constexpr Address sound_queue = 0xFFF00A;
inline constexpr Address game_mode = 0xFFF600;
inline constexpr Address held = 0xFFF602;
inline constexpr Address pressed = 0xFFF603;
inline constexpr Address pad_held = 0xFFF604;  ///< A frame starts by copying these two to the two above.
inline constexpr Address pad_pressed = 0xFFF605;
inline constexpr Address second_pad_pressed = 0xFFF607;
inline constexpr Address vblank_routine = 0xFFF62A;  ///< What the next vertical interrupt is to do; it leaves 0.
inline constexpr Address water_level = 0xFFF646;
inline constexpr Address left_bound = 0xFFF728;
inline constexpr Address right_bound = 0xFFF72A;
inline constexpr Address bottom_bound = 0xFFF72E;
inline constexpr Address camera_bias = 0xFFF73E;
inline constexpr Address top_speed = 0xFFF760;
inline constexpr Address acceleration = 0xFFF762;
inline constexpr Address deceleration = 0xFFF764;
inline constexpr Address sensor1_angle = 0xFFF768;
inline constexpr Address sensor2_angle = 0xFFF76A;
inline constexpr Address block_shapes_pointer = 0xFFF796;
inline constexpr Address screen_locked = 0xFFF7AA;
inline constexpr Address special_chunks = 0xFFF7AC;
inline constexpr Address in_wind_tunnel = 0xFFF7C7;
inline constexpr Address held_by_object = 0xFFF7C8;  ///< Bit 0 stops his own movement.
inline constexpr Address on_water_slide = 0xFFF7CA;
inline constexpr Address pad_ignored = 0xFFF7CC;
inline constexpr Address stack_top = 0xFFFE00;
inline constexpr Address restart = 0xFFFE02;
inline constexpr Address level_frames = 0xFFFE04;
inline constexpr Address debug_mode = 0xFFFE08;
inline constexpr Address vblank_count = 0xFFFE0C;
inline constexpr Address zone = 0xFFFE10;
inline constexpr Address act = 0xFFFE11;
inline constexpr Address lives = 0xFFFE12;
inline constexpr Address rings = 0xFFFE20;
inline constexpr Address has_shoes = 0xFFFE2E;
inline constexpr Address empty_cell = 0xFFFF00;  ///< Read as the cell of an empty chunk, so it must be 0.
inline constexpr Address next_extra_life = 0xFFFFC0;
inline constexpr Address demo_kind = 0xFFFFF0;
inline constexpr Address credits_shown = 0xFFFFF4;

/// Each begins with its type, and the first is the player's.
inline constexpr Address objects = 0xFFD000;
inline constexpr Address object_size = 0x40;
inline constexpr Address object_count = 128;

// The player's object.
inline constexpr Address player = 0xFFD000;
inline constexpr Address draw_flags = player + 0x01;
inline constexpr Address x = player + 0x08;
inline constexpr Address y = player + 0x0C;
inline constexpr Address x_speed = player + 0x10;
inline constexpr Address y_speed = player + 0x12;
inline constexpr Address ground_speed = player + 0x14;
inline constexpr Address y_radius = player + 0x16;
inline constexpr Address x_radius = player + 0x17;
inline constexpr Address animation = player + 0x1C;
inline constexpr Address status = player + 0x22;
inline constexpr Address routine = player + 0x24;
inline constexpr Address angle = player + 0x26;
inline constexpr Address shoes_timer = player + 0x34;
inline constexpr Address sensor1_copy = player + 0x36;
inline constexpr Address sensor2_copy = player + 0x37;
inline constexpr Address stick_to_convex = player + 0x38;
inline constexpr Address jumping = player + 0x3C;
inline constexpr Address object_underfoot = player + 0x3D;
inline constexpr Address control_lock = player + 0x3E;

/// An address as the game has it in a register, having loaded it from a sign-extended word.
constexpr Address pointer_to(Address address) {
    return address | 0xFF000000U;
}

}  // namespace lockstep::games::sonic1::ram
