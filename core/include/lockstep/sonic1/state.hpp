// Everything that Sonic carries from one frame to the next.
#pragma once

#include "lockstep/guest/integers.hpp"

namespace lockstep::sonic1 {

/// A set of buttons, laid out like the pad's byte.
using Buttons = u8;

namespace button {
inline constexpr Buttons up = 0x01;
inline constexpr Buttons down = 0x02;
inline constexpr Buttons left = 0x04;
inline constexpr Buttons right = 0x08;
inline constexpr Buttons b = 0x10;
inline constexpr Buttons c = 0x20;
inline constexpr Buttons a = 0x40;
}  // namespace button

/// 256 to a turn, clockwise. Of a surface: 0 floor, 64 wall on his left, 128 ceiling, 192 wall on his right.
using Angle = u8;

/// x grows to the right and y downward. Speeds are in 1/256 px a frame. Every value of every member is safe to step.
struct State {
    i16 x = 0;      ///< His centre, in pixels.
    u16 x_sub = 0;  ///< In 1/65536 px.
    i16 y = 0;
    u16 y_sub = 0;
    i16 x_speed = 0;
    i16 y_speed = 0;
    i16 ground_speed = 0;  ///< Along the surface. It keeps its last value in the air.
    Angle angle = 0;

    bool facing_left = false;
    bool in_air = false;
    bool rolling = false;    ///< Curled up, in a roll or a jump.
    bool roll_jump = false;  ///< He jumped from a roll, and cannot steer.
    bool pushing = false;
    bool underwater = false;

    i8 x_radius = 9;  ///< 7 and 14 when curled, but the radii do not always follow `rolling`.
    i8 y_radius = 19;
    bool jumping = false;          ///< He is in the air by a jump, so letting go cuts the rise.
    u16 control_lock = 0;          ///< Frames on the ground for which left and right are ignored.
    bool stick_to_convex = false;  ///< He neither leaves a surface nor slips on it. Only objects set this.
    bool low_plane = false;        ///< He is in the second half of a loop.

    Angle sensor1_angle = 0;  ///< Where the sensors leave the angles that they find.
    Angle sensor2_angle = 0;

    i16 top_speed = 0x600;
    i16 acceleration = 0xC;
    i16 deceleration = 0x80;
    u16 shoes_timer = 0;  ///< Frames of speed shoes left.

    Buttons held = 0;     ///< In the latest frame.
    Buttons pressed = 0;  ///< Held in the latest frame, but not in the one before.

    bool operator==(const State&) const = default;
};

}  // namespace lockstep::sonic1
