// On fire from a flame. Lava is in drifting.cpp.
#include "sm64/actions/actions.hpp"
#include "sm64/actions/impacts.hpp"
#include "sm64/ground_control.hpp"
#include "sm64/ground_step.hpp"

namespace lockstep::sm64::act {

Next burning_ground(Mario& m) {
    if (cancelled(m, {{Sense::a_pressed, Action::burning_jump}})) {
        return Next::again;
    }
    m.burn_timer = wrapping_add(m.burn_timer, 2);
    if (m.burn_timer > 160) {
        return cancel_into(m, Action::walking, "the fire has burnt out");
    }
    if (under_water(m, 0) - m.floor_height > 50.0F) {
        return cancel_into(m, Action::walking, "water has put the fire out");
    }
    m.forward_vel = approach(at_most(at_least(m.forward_vel, 8), 48), 32.0F, 4.0F, 1.0F);
    if (m.senses(Sense::stick_tilted)) {
        turn_toward(m, m.intended_yaw, 0x600);
    }
    follow_slope(m);
    ground_step_or_fall(m, Action::burning_fall);
    play_at_rate(m, Animation::run, animation_rate(m.forward_vel / 2.0F));
    m.health = wrapping_sub(m.health, 10);
    if (m.is_dead()) {
        enter(m, Action::standing_death, "no health left");
    }
    return Next::done;
}

/// Follows act_burning_jump and act_burning_fall.
Next burning_in_air(Mario& m) {
    const bool jumped = m.action == Action::burning_jump;
    set_forward_vel(m, m.forward_vel);
    if (fly(m) == AirStep::landed) {
        enter(m, Action::burning_ground, "landed");
    }
    const Animation rising = m.action_arg == 0 ? Animation::jump : Animation::lava_boost;
    play(m, jumped ? rising : Animation::fall);
    m.burn_timer = wrapping_add(m.burn_timer, 3);
    m.health = std::max<i16>(wrapping_sub(m.health, 10), 0xFF);
    return Next::done;
}

}  // namespace lockstep::sm64::act
