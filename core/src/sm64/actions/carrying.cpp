// Standing, walking and jumping with an object. Its slides, landings and poses are beside those with free hands.
#include "sm64/actions/actions.hpp"
#include "sm64/actions/gait.hpp"
#include "sm64/actions/impacts.hpp"
#include "sm64/floors.hpp"
#include "sm64/ground_control.hpp"
#include "sm64/ground_step.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

constexpr Cancel jump_laden = cancel::jump(Action::hold_jump);
constexpr Cancel walk_laden{Sense::stick_tilted, Action::hold_walking};

bool box_takes_off(Mario& m) {
    if (held_actor(m).breed != Breed::crazy_box) {
        return false;
    }
    enter(m, Action::crazy_box_bounce, "he holds a crazy box");
    return true;
}

/// Follows check_common_hold_idle_cancels.
Next stand_with_object(Mario& m, Animation animation) {
    if (slips_off_cliff(m, Action::hold_freefall)) {
        return Next::again;
    }
    if (held_actor(m).subtypes.has(Subtype::drop_immediately)) {
        return cancel_into(m, Action::placing_down, "what he holds asks to be put down");
    }
    if (cancelled(m, {cancel::dropping(cancel::stomp),
                      jump_laden,
                      {Sense::off_floor, Action::hold_freefall},
                      cancel::slide_with_object})) {
        return Next::again;
    }
    if (m.senses(Sense::stick_tilted)) {
        m.face_yaw = m.intended_yaw;
    }
    if (cancelled(m, {walk_laden, cancel::throw_object, cancel::dropping({Sense::z_held, Action::start_crouching})})) {
        return Next::again;
    }
    stand_still(m);
    play(m, animation);
    return Next::done;
}

bool leaves_laden_stride(Mario& m) {
    if (told_to_drop(m, Action::walking)) {
        return true;
    }
    if (loses_footing(m)) {
        begin_sliding_with_object(m, lost_footing);
        return true;
    }
    return cancelled(m, {cancel::throw_object, jump_laden});
}

GroundStep trudge(Mario& m, Float share_of_stick, Float fastest_at_wall) {
    m.intended_mag *= share_of_stick;
    steer_on_foot(m);
    const GroundStep result = ground_step(m);
    if (result == GroundStep::hit_wall && m.forward_vel > fastest_at_wall) {
        set_forward_vel(m, fastest_at_wall);
    }
    return result;
}

struct Bounce {
    float rise;
    float least_speed;
};

constexpr std::array<Bounce, 3> bounces{{{45, 32}, {60, 36}, {100, 48}}};

}  // namespace

Next hold_idle(Mario& m) {
    if (box_takes_off(m) || told_to_drop(m, Action::idle)) {
        return Next::again;
    }
    if (m.quicksand_depth > waist_deep) {
        return drop_into(m, Action::in_quicksand, "more than 30 deep in quicksand");
    }
    return stand_with_object(m, Animation::carry_idle);
}

Next hold_panting_unused(Mario& m) {
    if (told_to_drop(m, Action::panting) || cancelled(m, {cancel::dropping(cancel::stomp)})) {
        return Next::again;
    }
    return m.health >= 0x500 ? cancel_into(m, Action::hold_idle, "health is back")
                             : stand_with_object(m, Animation::pant);
}

Next hold_walking(Mario& m) {
    if (box_takes_off(m) || leaves_laden_stride(m) ||
        cancelled(m, {{Sense::no_stick_or_jump, Action::hold_decelerating}, cancel::dropping(cancel::crouch_slide)})) {
        return Next::again;
    }
    if (trudge(m, 0.4F, 16) == GroundStep::left_ground) {
        enter(m, Action::hold_freefall, ground_ended);
    }
    animate_gait_with_object(m);
    return Next::done;
}

Next hold_heavy_walking(Mario& m) {
    if (cancelled(m, {{Sense::b_pressed, Action::heavy_throw}})) {
        return Next::again;
    }
    if (loses_footing(m)) {
        let_go_of_all(m);
        return begin_sliding(m, lost_footing);
    }
    if (cancelled(m, {{Sense::no_stick_or_jump, Action::hold_heavy_idle}})) {
        return Next::again;
    }
    if (trudge(m, 0.1F, 10) == GroundStep::left_ground) {
        drop_into(m, Action::freefall, ground_ended);
    }
    play_at_rate(m, Animation::heavy_walk, animation_rate(m.intended_mag));
    return Next::done;
}

Next hold_decelerating(Mario& m) {
    if (leaves_laden_stride(m) || cancelled(m, {cancel::dropping(cancel::crouch_slide), walk_laden})) {
        return Next::again;
    }
    if (slow_to_rest(m)) {
        return cancel_into(m, Action::hold_idle, came_to_rest);
    }
    m.intended_mag *= 0.4F;
    shuffle(m, {Action::hold_freefall, Animation::carry_idle, Animation::carry_walk, 1});
    return Next::done;
}

/// Follows act_hold_jump and act_hold_freefall.
Next jump_with_object(Mario& m) {
    if (told_to_drop(m, Action::freefall)) {
        return Next::again;
    }
    if (m.senses(Sense::b_pressed) && !held_actor(m).subtypes.has(Subtype::holdable_npc)) {
        return cancel_into(m, Action::air_throw, "B pressed");
    }
    return cancelled(m, {cancel::dropping(cancel::ground_pound)}) ? Next::again : jump_through_air(m);
}

/// The argument counts the bounces.
Next crazy_box_bounce(Mario& m) {
    if (m.action_timer == 0) {
        if (m.action_arg >= bounces.size()) {
            halt(Exit::out_of_scope, "a crazy box's bounce with an argument above 2 has an uninitialised speed");
        }
        m.vel.y = bounces[m.action_arg].rise;
        keep_forward_vel_from(m, bounces[m.action_arg].least_speed);
        m.action_timer = 1;
    }
    play(m, Animation::dive);
    update_air_without_turn(m, m.world);
    if (!lands_after_drifting(m)) {
        return Next::done;
    }
    if (m.action_arg < bounces.size() - 1) {
        enter(m, Action::crazy_box_bounce, "landed", m.action_arg + 1);
    } else {
        lose_object(m);
        enter(m, Action::stomach_slide, "the box broke");
    }
    return Next::done;
}

}  // namespace lockstep::sm64::act
