// Sliding along the ground.
#include "sm64/actions/actions.hpp"
#include "sm64/cosmetics.hpp"
#include "sm64/floors.hpp"
#include "sm64/ground_control.hpp"
#include "sm64/ground_step.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

struct Slide {
    Action stop;
    Action in_air;
    Animation animation;
};

constexpr Slide on_butt{Action::butt_slide_stop, Action::butt_slide_air, Animation::butt_slide};
constexpr Slide crouched{Action::crouching, Action::freefall, Animation::start_crouch};
constexpr Slide on_stomach{Action::stomach_slide_stop, Action::freefall, Animation::stomach_slide};
constexpr Slide from_dive{Action::stomach_slide_stop, Action::freefall, Animation::dive};
constexpr Slide on_butt_with_object{Action::hold_butt_slide_stop, Action::hold_butt_slide_air,
                                    Animation::carry_butt_slide};
constexpr Slide on_stomach_with_object{Action::dive_picking_up, Action::hold_freefall, Animation::stomach_slide};

void rebound(Mario& m) {
    const Angle normal = m.world.surface(m.wall).yaw;
    const Float speed = at_least(length(m.slide_vel_x, m.slide_vel_z).times_double(0.9, m.rounding()), 4);
    m.slide_yaw = normal - (m.slide_yaw - normal) + half_turn;
    set_slide_vel(m, speed * sine(m.slide_yaw), speed * cosine(m.slide_yaw));
}

/// Follows common_slide_action.
Next move(Mario& m, const Slide& slide) {
    cosmetics::pitch_sliding_sound(m);
    const GroundStep result = ground_step(m);
    if (result == GroundStep::left_ground) {
        enter(m, slide.in_air, ground_ended);
        return Next::done;
    }
    if (result == GroundStep::moved) {
        play(m, slide.animation);
    } else if (!floor_is_slippery(m)) {
        stop_at_wall(m, Action::ground_bonk, slide.stop);
    } else if (m.wall != no_surface) {
        rebound(m);
    }
    lie_on_floor(m);
    return Next::done;
}

Next steer_and_move(Mario& m, const Slide& slide) {
    return steer_slide(m, 4) ? cancel_into(m, slide.stop, came_to_rest) : move(m, slide);
}

/// Counts up to the frame from which a button can end the slide.
bool has_settled(State& m) {
    if (m.action_timer == 5) {
        return true;
    }
    ++m.action_timer;
    return false;
}

bool wants_to_roll_out(const Mario& m) {
    return !m.senses(Sense::above_slide) && m.input.has_any(Sense::a_pressed, Sense::b_pressed);
}

Next roll(Mario& m, bool forwards) {
    return cancel_into(m, forwards ? Action::forward_rollout : Action::backward_rollout, "A or B pressed");
}

/// Follows common_slide_action_with_jump.
Next slide_upright(Mario& m, const Slide& slide, Action jump = Action::jump) {
    if (has_settled(m) && cancelled(m, {cancel::jump(jump)})) {
        return Next::again;
    }
    return steer_and_move(m, slide);
}

/// Follows stomach_slide_action.
Next slide_prone(Mario& m, const Slide& slide) {
    if (has_settled(m) && wants_to_roll_out(m)) {
        let_go_of_all(m);
        return roll(m, m.forward_vel >= 0.0F);
    }
    return steer_and_move(m, slide);
}

}  // namespace

Next butt_slide(Mario& m) {
    return slide_upright(m, on_butt);
}

Next hold_butt_slide(Mario& m) {
    return told_to_drop(m, Action::butt_slide) ? Next::again : slide_upright(m, on_butt_with_object, Action::hold_jump);
}

Next crouch_slide(Mario& m) {
    if (cancelled(m, {{Sense::above_slide, Action::butt_slide}})) {
        return Next::again;
    }
    // slide_upright counts too, so the window for a long jump is about half of these 30 frames.
    if (m.action_timer < 30) {
        ++m.action_timer;
        if (m.senses(Sense::a_pressed) && m.forward_vel > 10.0F) {
            return jump_into(m, Action::long_jump, "A pressed above speed 10");
        }
    }
    if (m.senses(Sense::b_pressed)) {
        return m.forward_vel >= 10.0F ? cancel_into(m, Action::slide_kick, "B pressed at speed 10 or more")
                                      : cancel_into(m, Action::move_punching, "B pressed", sweep_kick_argument);
    }
    if (cancelled(m, {cancel::jump(Action::jump), {Sense::first_person, Action::braking}})) {
        return Next::again;
    }
    return slide_upright(m, crouched);
}

Next stomach_slide(Mario& m) {
    return slide_prone(m, on_stomach);
}

Next hold_stomach_slide(Mario& m) {
    return told_to_drop(m, Action::stomach_slide) ? Next::again : slide_prone(m, on_stomach_with_object);
}

Next dive_slide(Mario& m) {
    if (wants_to_roll_out(m)) {
        return roll(m, m.forward_vel > 0.0F);
    }
    if (steer_slide(m, 8) && on_last_frame(m)) {
        enter(m, from_dive.stop, came_to_rest);
    }
    if (reaches_for_object(m)) {
        take_hold(m);
        return Next::again;
    }
    return move(m, from_dive);
}

Next slide_kick_slide(Mario& m) {
    if (cancelled(m, {cancel::jump(Action::forward_rollout)})) {
        return Next::again;
    }
    play(m, Animation::slide_kick);
    if (on_last_frame(m) && m.forward_vel < 1.0F) {
        return cancel_into(m, Action::slide_kick_slide_stop, came_to_rest);
    }
    steer_slide(m, 1);
    const GroundStep result = ground_step(m);
    if (result == GroundStep::left_ground) {
        enter(m, Action::freefall, ground_ended, 2);
    } else if (result == GroundStep::hit_wall) {
        bounce_backwards(m);
        enter(m, Action::backward_ground_kb, "hit a wall");
    }
    return Next::done;
}

}  // namespace lockstep::sm64::act
