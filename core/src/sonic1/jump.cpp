// Taking off, and what the pad does in the air.
#include <algorithm>

#include "lockstep/sonic1/routines.hpp"
#include "sonic1/body.hpp"

namespace lockstep::sonic1 {
namespace {

/// Upside down, the check looks at floors, so a platform that is solid only on top can forbid a jump.
bool has_headroom(State& sonic, const World& world) {
    constexpr i16 least_headroom = 6;
    const Angle overhead = wrapping_add(sonic.angle, 128);
    sonic.sensor1_angle = sonic.sensor2_angle = overhead;
    return sense_obstacle(sonic, world, nearest_direction(overhead)).distance >= least_headroom;
}

}  // namespace

bool jump(State& sonic, const World& world) {
    if ((sonic.pressed & jump_buttons) == 0 || !has_headroom(sonic, world)) {
        return false;
    }
    // Along the ground's normal, on top of the speed that he has.
    const i16 strength = sonic.underwater ? 0x380 : 0x680;
    const auto [sine, cosine] = calc_sine(wrapping_sub(sonic.angle, 64));
    sonic.x_speed = wrapping_add(sonic.x_speed, scale(strength, cosine));
    sonic.y_speed = wrapping_add(sonic.y_speed, scale(strength, sine));

    sonic.in_air = true;
    sonic.jumping = true;
    sonic.pushing = false;
    sonic.stick_to_convex = false;
    if (sonic.rolling) {
        // He gets his standing size, though he stays curled. The landing will still lift him by 5 px.
        take_standing_size(sonic);
        sonic.roll_jump = true;
    } else {
        curl(sonic);
    }
    return true;
}

void jump_height(State& sonic) {
    constexpr i16 fastest_rise = -0xFC0;
    if (!sonic.jumping) {
        sonic.y_speed = std::max(sonic.y_speed, fastest_rise);
    } else if (!holds(sonic, jump_buttons)) {
        const i16 released_rise = sonic.underwater ? -0x200 : -0x400;
        sonic.y_speed = std::max(sonic.y_speed, released_rise);
    }
}

void jump_direction(State& sonic) {
    if (!sonic.roll_jump) {
        const i16 acceleration = wrapping_mul(sonic.acceleration, 2);
        if (holds(sonic, button::left)) {
            sonic.facing_left = true;
            sonic.x_speed = accelerate_left(sonic, sonic.x_speed, acceleration);
        }
        if (holds(sonic, button::right)) {
            sonic.facing_left = false;
            sonic.x_speed = accelerate_right(sonic, sonic.x_speed, acceleration);
        }
    }
    // Drag acts only near the top of a rise. The shift rounds down, so it slows him to 0 going left, but to 31 going
    // right.
    constexpr i16 fastest_dragged_rise = -0x400;
    if (sonic.y_speed >= fastest_dragged_rise && sonic.y_speed < 0) {
        sonic.x_speed = wrapping_sub(sonic.x_speed, shift_right(sonic.x_speed, 5));
    }
}

}  // namespace lockstep::sonic1
