#include "sonic1/ground.hpp"

#include "sonic1/body.hpp"

namespace lockstep::sonic1 {

void stop_at_wall(State& sonic, const World& world) {
    // The check runs for angles 192 to 63. That takes in an upright wall on his right but not one on his left,
    // down which he runs into the floor.
    if (sonic.ground_speed == 0 || as_signed(wrapping_add(sonic.angle, 64)) < 0) {
        return;
    }
    const Angle ahead = wrapping_add(sonic.angle, sonic.ground_speed < 0 ? 64 : -64);
    sonic.sensor1_angle = sonic.sensor2_angle = ahead;

    // On flat ground the sensor is lowered, to stop him at small steps. "Flat" is 0 to 7, but not -7 to -1.
    const Direction looking = ground_mode(ahead);
    Point centre = next_position(sonic);
    if (!is_vertical(looking) && ahead % 64 < 8) {
        centre.y = wrapping_add(centre.y, 8);
    }
    const i16 distance = sense_side(sonic, world, centre, looking);
    if (distance >= 0) {
        return;
    }

    // The overlap comes off his speed, not his position. Deep in a wall that throws him backward: the zip.
    // On a diagonal the two rules for directions disagree, and the correction goes to the other axis.
    const Direction blocked = nearest_direction(ahead);
    i16& speed = is_vertical(blocked) ? sonic.y_speed : sonic.x_speed;
    speed = wrapping_add(speed, 256 * (is_backward(blocked) ? -distance : distance));
    if (!is_vertical(blocked)) {
        sonic.pushing = true;
        sonic.ground_speed = 0;
    }
}

void follow_ground(State& sonic, const World& world) {
    constexpr i16 reach = 14;  // At any speed. Later games scale it.

    const Direction feet = ground_mode(sonic.angle);
    sonic.sensor1_angle = sonic.sensor2_angle = nothing_underfoot;
    const Contact ground = sense_corners(sonic, world, feet, cell::solid_top);
    // Sonic_Angle. He takes the angle even of ground that turns out to be out of reach.
    sonic.angle = ground.angle_or(nearest_direction(sonic.angle));

    if (ground.distance > reach && !sonic.stick_to_convex) {
        sonic.in_air = true;
        sonic.pushing = false;
    } else if (ground.distance >= -reach) {  // Any deeper, and he is left inside.
        shift(sonic, feet, ground.distance);
    }
}

void slip(State& sonic) {
    constexpr u16 gripping_speed = 0x280;
    constexpr u16 locked_frames = 30;

    if (sonic.stick_to_convex) {
        return;
    }
    // The lock counts down here alone, so it does not run out in the air.
    if (sonic.control_lock != 0) {
        --sonic.control_lock;
    } else if (!is_level(sonic.angle) && as_unsigned(wrapping_abs(sonic.ground_speed)) < gripping_speed) {
        sonic.ground_speed = 0;
        sonic.in_air = true;
        sonic.control_lock = locked_frames;
    }
}

}  // namespace lockstep::sonic1
