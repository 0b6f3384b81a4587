// The four ways in which sensors look, and the two rules that turn an angle into one of them.
#pragma once

#include "lockstep/sonic1/state.hpp"

namespace lockstep::sonic1 {

/// Each has the angle of a surface that lies that way from him.
enum class Direction : Angle { down = 0, left = 64, up = 128, right = 192 };

constexpr Angle angle_of(Direction direction) {
    return static_cast<Angle>(direction);
}

constexpr bool is_vertical(Direction direction) {
    return direction == Direction::down || direction == Direction::up;
}

/// Toward smaller coordinates.
constexpr bool is_backward(Direction direction) {
    return direction == Direction::up || direction == Direction::left;
}

/// The nearest direction. Diagonals go clockwise, so a slope of 224 is a floor, but its mirror image 32 is a wall.
constexpr Direction nearest_direction(Angle angle) {
    return static_cast<Direction>(wrapping_add(angle, 32) & 0xC0);
}

/// The same, except that all four diagonals count as floor or ceiling.
constexpr Direction ground_mode(Angle angle) {
    return nearest_direction(angle == 32 || angle == 160 ? wrapping_sub(angle, 1) : angle);
}

constexpr bool is_level(Angle angle) {
    return nearest_direction(angle) == Direction::down;
}

}  // namespace lockstep::sonic1
