// What every part of the player does to his position, speed and size.
#pragma once

#include <algorithm>

#include "sonic1/sensors.hpp"

namespace lockstep::sonic1 {

inline constexpr Buttons jump_buttons = button::a | button::b | button::c;
inline constexpr Buttons steering_buttons = button::left | button::right;

inline bool holds(const State& sonic, Buttons any) {
    return (sonic.held & any) != 0;
}

/// value * factor / 256. The shift rounds down, so a result to the left or upward is often larger by 1.
constexpr i16 scale(i16 value, i16 factor) {
    return wrap<i16>(shift_right(value * factor, 8));
}

/// Top speed is a limit and not just a goal: steering forward at a higher speed cuts it at once.
inline i16 accelerate_left(const State& sonic, i16 speed, i16 acceleration) {
    return std::max(wrapping_sub(speed, acceleration), wrapping_neg(sonic.top_speed));
}

inline i16 accelerate_right(const State& sonic, i16 speed, i16 acceleration) {
    return std::min(wrapping_add(speed, acceleration), sonic.top_speed);
}

/// The pixel that his speed will take him to.
Point next_position(const State& sonic);

/// Moves him by whole pixels. With a sensor's distance, that puts him against the surface.
inline void shift(State& sonic, Direction direction, i16 pixels) {
    i16& coordinate = is_vertical(direction) ? sonic.y : sonic.x;
    coordinate = wrapping_add(coordinate, is_backward(direction) ? -pixels : pixels);
}

inline void take_standing_size(State& sonic) {
    sonic.x_radius = 9;
    sonic.y_radius = 19;
}

/// The move keeps his feet on a floor. It is made in y even on a wall or a ceiling.
inline constexpr i16 curl_drop = 5;

inline void curl(State& sonic) {
    sonic.rolling = true;
    sonic.x_radius = 7;
    sonic.y_radius = 14;
    shift(sonic, Direction::down, curl_drop);
}

inline void uncurl(State& sonic) {
    sonic.rolling = false;
    take_standing_size(sonic);
    shift(sonic, Direction::up, curl_drop);
}

}  // namespace lockstep::sonic1
