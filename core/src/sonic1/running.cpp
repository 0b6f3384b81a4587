#include "sonic1/running.hpp"

#include <algorithm>

#include "lockstep/sonic1/routines.hpp"
#include "sonic1/body.hpp"
#include "sonic1/ground.hpp"

namespace lockstep::sonic1 {
namespace {

/// Slows a speed by `amount`, and gives `past_zero` if that crosses zero. The game reads the carry flag, which makes
/// it lopsided: landing exactly on zero counts as crossing it from the left, but not from the right.
i16 slowed(i16 speed, i16 amount, i16 past_zero) {
    if (speed >= 0) {
        return as_unsigned(speed) < as_unsigned(amount) ? past_zero : wrapping_sub(speed, amount);
    }
    return as_unsigned(speed) + as_unsigned(amount) > 0xFFFF ? past_zero : wrapping_add(speed, amount);
}

void apply_friction(State& sonic, i16 friction) {
    sonic.ground_speed = slowed(sonic.ground_speed, friction, 0);
}

/// Braking past zero sets him off the other way at a fixed speed, even under water.
void brake(State& sonic, i16 deceleration) {
    constexpr i16 turning_speed = 0x80;
    sonic.ground_speed =
        slowed(sonic.ground_speed, deceleration, sonic.ground_speed < 0 ? turning_speed : -turning_speed);
}

/// Gravity along a slope. There is none on ceilings.
i16 slope_pull(const State& sonic, i16 strength) {
    return nearest_direction(sonic.angle) == Direction::up ? i16{0} : scale(calc_sine(sonic.angle).sine, strength);
}

void aim_speed_along_ground(State& sonic) {
    const auto [sine, cosine] = calc_sine(sonic.angle);
    sonic.x_speed = scale(sonic.ground_speed, cosine);
    sonic.y_speed = scale(sonic.ground_speed, sine);
}

void turn_to_face(State& sonic, bool left) {
    if (sonic.facing_left != left) {
        sonic.facing_left = left;
        sonic.pushing = false;
    }
}

constexpr i16 skidding_speed = 0x400;

/// The skid test sees a speed whose low byte the angle test has just cleared. So he skids from 1024 to the right,
/// but from 769 to the left.
i16 speed_seen_by_skid(const State& sonic) {
    return is_level(sonic.angle) ? wrap<i16>(sonic.ground_speed & 0xFF00) : i16{0};
}

/// Sonic_MoveLeft.
void run_left(State& sonic) {
    if (sonic.ground_speed <= 0) {
        turn_to_face(sonic, true);
        sonic.ground_speed = accelerate_left(sonic, sonic.ground_speed, sonic.acceleration);
        return;
    }
    brake(sonic, sonic.deceleration);
    if (speed_seen_by_skid(sonic) >= skidding_speed) {
        sonic.facing_left = false;
    }
}

/// Sonic_MoveRight.
void run_right(State& sonic) {
    if (sonic.ground_speed >= 0) {
        turn_to_face(sonic, false);
        sonic.ground_speed = accelerate_right(sonic, sonic.ground_speed, sonic.acceleration);
        return;
    }
    brake(sonic, sonic.deceleration);
    if (speed_seen_by_skid(sonic) <= -skidding_speed) {
        sonic.facing_left = true;
    }
}

/// Sonic_Balance: at rest with his centre over a drop, he turns to face it.
void stand_still(State& sonic, const World& world, Footing footing) {
    constexpr i16 least_drop = 12;
    sonic.pushing = false;
    if (sense_under_centre(sonic, world) < least_drop) {
        return;
    }
    if (footing.right_foot_free || footing.left_foot_free) {
        sonic.facing_left = !footing.right_foot_free;
    }
}

/// Sonic_Move. With left and right both held, both act, in that order.
void steer_on_foot(State& sonic, const World& world, Footing footing) {
    if (sonic.control_lock == 0) {
        if (holds(sonic, button::left)) {
            run_left(sonic);
        }
        if (holds(sonic, button::right)) {
            run_right(sonic);
        }
        if (sonic.ground_speed == 0 && is_level(sonic.angle)) {
            stand_still(sonic, world, footing);
        }
    }
    // Left and right switch friction off even while the lock ignores them.
    if (!holds(sonic, steering_buttons)) {
        apply_friction(sonic, sonic.acceleration);
    }
}

/// Sonic_Roll.
bool wants_to_roll(const State& sonic) {
    constexpr u16 least_speed = 0x80;
    return holds(sonic, button::down) && !holds(sonic, steering_buttons) &&
           as_unsigned(wrapping_abs(sonic.ground_speed)) >= least_speed;
}

/// Sonic_RollLeft and Sonic_RollRight: a roll can be braked, but not sped up.
void steer_roll(State& sonic) {
    const i16 deceleration = shift_right(sonic.deceleration, 2);
    if (holds(sonic, button::left)) {
        if (sonic.ground_speed > 0) {
            brake(sonic, deceleration);
        } else {
            sonic.facing_left = true;
        }
    }
    if (holds(sonic, button::right)) {
        if (sonic.ground_speed < 0) {
            brake(sonic, deceleration);
        } else {
            sonic.facing_left = false;
        }
    }
}

}  // namespace

void run(State& sonic, const World& world, Footing footing) {
    constexpr i16 slope_strength = 0x20;
    // At rest he can stand on any slope that does not make him slip.
    if (sonic.ground_speed != 0) {
        sonic.ground_speed = wrapping_add(sonic.ground_speed, slope_pull(sonic, slope_strength));
    }
    steer_on_foot(sonic, world, footing);
    aim_speed_along_ground(sonic);
    stop_at_wall(sonic, world);
    if (wants_to_roll(sonic)) {
        start_rolling(sonic);
    }
}

void roll(State& sonic, const World& world) {
    constexpr i16 slope_strength = 0x50;
    constexpr i16 fastest_x_speed = 0x1000;

    const i16 pull = slope_pull(sonic, slope_strength);
    const bool uphill = (pull < 0) != (sonic.ground_speed < 0);
    sonic.ground_speed = wrapping_add(sonic.ground_speed, uphill ? shift_right(pull, 2) : pull);

    if (sonic.control_lock == 0) {
        steer_roll(sonic);
    }
    apply_friction(sonic, shift_right(sonic.acceleration, 1));
    if (sonic.ground_speed == 0) {
        uncurl(sonic);
    }
    aim_speed_along_ground(sonic);
    // Only x is limited, so a very fast roll leaves the line of the slope.
    sonic.x_speed = std::clamp<i16>(sonic.x_speed, -fastest_x_speed, fastest_x_speed);
    stop_at_wall(sonic, world);
}

void start_rolling(State& sonic) {
    constexpr i16 push_off_speed = 0x200;
    if (sonic.rolling) {
        return;
    }
    curl(sonic);
    // Only a tunnel curls him up at rest. It sends him to the right, whichever way he faces.
    if (sonic.ground_speed == 0) {
        sonic.ground_speed = push_off_speed;
    }
}

}  // namespace lockstep::sonic1
