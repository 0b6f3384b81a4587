// On foot under water, in the metal cap. Each function runs an action and its `hold_` twin.
#include "sm64/actions/actions.hpp"
#include "sm64/actions/gait.hpp"
#include "sm64/actions/impacts.hpp"
#include "sm64/ground_control.hpp"
#include "sm64/ground_step.hpp"
#include "sm64/hands.hpp"
#include "sm64/water_control.hpp"

namespace lockstep::sm64::act {
namespace {

/// Here a twin's number is the next one up, and odd.
class Hands {
public:
    explicit Hands(const State& m) : full_(bit_is_set(static_cast<u32>(m.action), 0)) {}

    bool full() const { return full_; }
    Action twin(Action action) const { return Action{static_cast<u32>(action) + (full_ ? 1U : 0U)}; }

    /// Whether he has to drop his object, or has lost the cap.
    bool give_up(Mario& m, Action without_object) const {
        if (full_ && told_to_drop(m, without_object)) {
            return true;
        }
        if (m.flags.has(Flag::metal_cap)) {
            return false;
        }
        enter(m, twin(Action::water_idle), "the metal cap is gone");
        return true;
    }

    Cancel jump() const { return {Sense::a_pressed, twin(Action::metal_water_jump)}; }
    Cancel walk() const { return {Sense::stick_tilted, twin(Action::metal_water_walking)}; }

private:
    bool full_;
};

/// Follows update_metal_water_jump_speed.
void steer_jump(Mario& m) {
    if (m.senses(Sense::stick_tilted)) {
        const Angle aside = m.intended_yaw - m.face_yaw;
        m.forward_vel += 0.8F * cosine(aside);
        m.face_yaw = turned_by(m.face_yaw, 512.0F * sine(aside));
    } else {
        m.forward_vel = toward_zero(m.forward_vel, 0.25F);
    }
    if (m.forward_vel > 16.0F) {
        m.forward_vel -= 1.0F;
    }
    set_forward_vel(m, m.forward_vel < 0.0F ? m.forward_vel + 2.0F : m.forward_vel);
}

}  // namespace

Next metal_water_standing(Mario& m) {
    const Hands hands(m);
    if (hands.give_up(m, Action::metal_water_standing) || cancelled(m, {hands.jump(), hands.walk()})) {
        return Next::again;
    }
    if (hands.full()) {
        play(m, Animation::carry_idle);
    } else if (finishes_glancing(m)) {
        m.action_state = 0;
    }
    stop_on_floor(m);
    return Next::done;
}

Next metal_water_walking(Mario& m) {
    const Hands hands(m);
    const Action stand = hands.twin(Action::metal_water_standing);
    if (hands.give_up(m, Action::metal_water_walking) ||
        (!hands.full() && cancelled(m, {{Sense::first_person, stand}})) ||
        cancelled(m, {hands.jump(), {Sense::no_stick_or_jump, stand}})) {
        return Next::again;
    }
    if (hands.full()) {
        m.intended_mag *= 0.4F;
        animate_steps(m, Animation::carry_run, 2);
    } else {
        animate_steps(m, Animation::walk, 4);
    }
    steer(m, {.target = m.intended_mag / 1.5F, .drag = 43, .limit = 32});
    set_forward_vel(m, m.forward_vel);
    m.vel.y = 0;
    const GroundStep result = ground_step(m);
    if (result == GroundStep::left_ground) {
        enter(m, hands.twin(Action::metal_water_falling), ground_ended, 1);
    } else if (result == GroundStep::hit_wall) {
        m.forward_vel = 0;
    }
    return Next::done;
}

Next metal_water_jump(Mario& m) {
    const Hands hands(m);
    if (hands.give_up(m, Action::metal_water_falling)) {
        return Next::again;
    }
    if (m.vel.y > 0.0F && m.pos.y > under_water(m, 100)) {
        return cancel_into(m, hands.full() ? Action::hold_water_jump : Action::water_jump, "reached the surface", 1);
    }
    steer_jump(m);
    play(m, hands.full() ? Animation::carry_jump : Animation::jump);
    const AirStep result = fly(m);
    if (result == AirStep::landed) {
        enter(m, hands.twin(Action::metal_water_jump_land), "landed");
    } else if (result == AirStep::hit_wall) {
        m.forward_vel = 0;
    }
    return Next::done;
}

Next metal_water_falling(Mario& m) {
    const Hands hands(m);
    if (hands.give_up(m, Action::metal_water_falling)) {
        return Next::again;
    }
    if (m.senses(Sense::stick_tilted)) {
        m.face_yaw = turned_by(m.face_yaw, 1024.0F * sine(m.intended_yaw - m.face_yaw));
    }
    const Animation free_handed = m.action_arg == 0 ? Animation::fall : Animation::sink;
    play(m, hands.full() ? Animation::carry_fall : free_handed);
    // The game tests one bit of the result, which a cancelled step has too.
    if (const WaterStep result = drift_in_water(m); result == WaterStep::hit_floor || result == WaterStep::cancelled) {
        enter(m, hands.twin(Action::metal_water_fall_land), "landed");
    }
    return Next::done;
}

Next metal_water_land(Mario& m) {
    const Hands hands(m);
    if (hands.give_up(m, Action::metal_water_standing) || cancelled(m, {hands.walk()})) {
        return Next::again;
    }
    stop_on_floor(m);
    if (m.action == hands.twin(Action::metal_water_jump_land)) {
        play(m, hands.full() ? Animation::carry_jump_land : Animation::jump_land);
    } else {
        play(m, hands.full() ? Animation::carry_fall_land : Animation::fall_land);
    }
    return on_last_frame(m) ? cancel_into(m, hands.twin(Action::metal_water_standing), animation_ended) : Next::done;
}

}  // namespace lockstep::sm64::act
