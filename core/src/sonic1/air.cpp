#include "sonic1/air.hpp"

#include <algorithm>

#include "lockstep/sonic1/routines.hpp"
#include "sonic1/body.hpp"

namespace lockstep::sonic1 {
namespace {

/// Sonic_ResetOnFloor.
void land(State& sonic, Angle angle) {
    sonic.angle = angle;
    sonic.in_air = false;
    sonic.jumping = false;
    sonic.roll_jump = false;
    sonic.pushing = false;
    if (sonic.rolling) {
        uncurl(sonic);
    }
}

void run_on_with_x_speed(State& sonic) {
    sonic.y_speed = 0;
    sonic.ground_speed = sonic.x_speed;
}

void run_on_with_y_speed(State& sonic) {
    sonic.ground_speed = as_signed(sonic.angle) < 0 ? wrapping_neg(sonic.y_speed) : sonic.y_speed;
}

/// Returns whether there was a wall.
bool bump_into_wall(State& sonic, const World& world, Direction side) {
    const i16 distance = sense_side(sonic, world, {sonic.x, sonic.y}, side);
    if (distance >= 0) {
        return false;
    }
    shift(sonic, side, distance);
    sonic.x_speed = 0;
    return true;
}

/// He lands only on a floor that this frame's fall, and 8 px more, could have taken a foot into. That lets him
/// through platforms from below. The sum is a byte, which overflows from 121 px a frame.
bool fell_onto(const State& sonic, const Contact& floor) {
    const i8 deepest = wrap<i8>(-(shift_right(sonic.y_speed, 8) + 8));
    return floor.distance < 0 && (wrap<i8>(floor.distance) >= deepest || wrap<i8>(floor.other_distance) >= deepest);
}

void collide_falling(State& sonic, const World& world) {
    constexpr i16 fastest_steep_landing = 0xFC0;

    const Contact floor = sense_obstacle(sonic, world, Direction::down);
    if (!fell_onto(sonic, floor)) {
        return;
    }
    shift(sonic, Direction::down, floor.distance);
    land(sonic, floor.angle_or(Direction::down));

    const bool steep = !is_vertical(nearest_direction(sonic.angle));
    const bool sloping = bit_is_set(sonic.angle + 16, 5);
    if (steep) {
        sonic.x_speed = 0;
        sonic.y_speed = std::min(sonic.y_speed, fastest_steep_landing);
        run_on_with_y_speed(sonic);
    } else if (sloping) {
        sonic.y_speed = shift_right(sonic.y_speed, 1);
        run_on_with_y_speed(sonic);
    } else {
        run_on_with_x_speed(sonic);
    }
}

/// A ceiling stops him, unless it is steep enough to run on.
void collide_rising(State& sonic, const World& world) {
    const Contact ceiling = sense_obstacle(sonic, world, Direction::up);
    if (ceiling.distance >= 0) {
        return;
    }
    shift(sonic, Direction::up, ceiling.distance);
    const Angle angle = ceiling.angle_or(Direction::up);
    if (is_vertical(nearest_direction(angle))) {
        sonic.y_speed = 0;
    } else {
        land(sonic, angle);
        run_on_with_y_speed(sonic);
    }
}

/// Only the first thing that he hits counts: a wall, else a ceiling, else a floor.
void collide_sideways(State& sonic, const World& world, Direction heading) {
    if (bump_into_wall(sonic, world, heading)) {
        sonic.ground_speed = sonic.y_speed;
        return;
    }
    if (const Contact ceiling = sense_obstacle(sonic, world, Direction::up); ceiling.distance < 0) {
        shift(sonic, Direction::up, ceiling.distance);
        sonic.y_speed = std::max<i16>(sonic.y_speed, 0);
        return;
    }
    if (sonic.y_speed < 0) {
        return;
    }
    // Unlike a fall, this lands from any depth and ignores the slope.
    if (const Contact floor = sense_obstacle(sonic, world, Direction::down); floor.distance < 0) {
        shift(sonic, Direction::down, floor.distance);
        land(sonic, floor.angle_or(Direction::down));
        run_on_with_x_speed(sonic);
    }
}

}  // namespace

void level_out(State& sonic) {
    const i8 tilt = as_signed(sonic.angle);
    sonic.angle = wrap<Angle>(tilt - std::clamp<int>(tilt, -2, 2));
}

void collide_in_air(State& sonic, const World& world) {
    // Gravity has been added by now, so this is the direction of the next move, not of the one just made.
    const Direction heading = nearest_direction(wrapping_sub(calc_angle(sonic.x_speed, sonic.y_speed), 64));
    if (!is_vertical(heading)) {
        collide_sideways(sonic, world, heading);
        return;
    }
    bump_into_wall(sonic, world, Direction::left);
    bump_into_wall(sonic, world, Direction::right);
    if (heading == Direction::down) {
        collide_falling(sonic, world);
    } else {
        collide_rising(sonic, world);
    }
}

}  // namespace lockstep::sonic1
