// Punch, punch, kick, and the sweep kick.
#include "sm64/actions/actions.hpp"
#include "sm64/floors.hpp"
#include "sm64/ground_control.hpp"
#include "sm64/ground_step.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

/// The action's argument.
enum Blow : u32 {
    first_punch_starts,
    first_punch,
    first_punch_returns,
    second_punch_starts,
    second_punch,
    second_punch_returns,
    kick,
    sweep_kick = sweep_kick_argument,
};

/// By the action's timer, which runs down.
constexpr std::array<float, 8> lunge_speeds{0, 1, 1, 2, 3, 5, 7, 10};

void throw_punch(Mario& m, Animation animation, i16 lands_from, Blow going, Blow returning) {
    const bool lands = play(m, animation) >= lands_from;
    m.action_arg = near_last_frame(m) ? returning : going;
    if (lands && !(going == first_punch && reaches_for_object(m))) {
        m.flags.set(Flag::punching);
    }
}

void draw_back(Mario& m, Animation animation, Blow next) {
    m.flags.set_if(play(m, animation) <= 0, Flag::punching);
    if (m.senses(Sense::b_pressed)) {
        m.action_arg = next;
    }
}

void swing_leg(State& m, Animation animation, i16 lands_from, Flag flag) {
    const i16 frame = play(m, animation);
    m.flags.set_if(frame >= lands_from && frame < 8, flag);
}

/// Follows mario_update_punch_sequence.
void continue_combination(Mario& m, Action upright, Action crouched) {
    Action afterwards = upright;
    switch (m.action_arg) {
        case first_punch_starts:
        case first_punch: throw_punch(m, Animation::first_punch, 2, first_punch, first_punch_returns); return;
        case second_punch_starts:
        case second_punch: throw_punch(m, Animation::second_punch, 1, second_punch, second_punch_returns); return;
        case first_punch_returns: draw_back(m, Animation::first_punch_return, second_punch_starts); break;
        case second_punch_returns: draw_back(m, Animation::second_punch_return, kick); break;
        case kick: swing_leg(m, Animation::kick, 0, Flag::kicking); break;
        case sweep_kick:
            swing_leg(m, Animation::sweep_kick, 2, Flag::tripping);
            afterwards = crouched;
            break;
        default: return;
    }
    if (on_last_frame(m)) {
        enter(m, afterwards, animation_ended);
    }
}

/// With A held on its first frame, a punch is a jump kick.
bool becomes_jump_kick(Mario& m) {
    if (m.action_state == 0 && cancelled(m, {{Sense::a_held, Action::jump_kick}})) {
        return true;
    }
    m.action_state = 1;
    return false;
}

}  // namespace

Next punching(Mario& m) {
    if (cancelled(m, {cancel::dropping(cancel::stomp)}) || cancelled(m, cancel::usual) || becomes_jump_kick(m)) {
        return Next::again;
    }
    if (m.action_arg == first_punch_starts) {
        m.action_timer = lunge_speeds.size() - 1;
    }
    if (m.action_timer >= lunge_speeds.size()) {
        halt(Exit::out_of_scope, "punching with a timer above 7 reads past the game's table");
    }
    set_forward_vel(m, lunge_speeds[m.action_timer]);
    if (m.action_timer > 0) {
        --m.action_timer;
    }
    continue_combination(m, Action::idle, Action::crouching);
    ground_step(m);
    return Next::done;
}

Next move_punching(Mario& m) {
    if (loses_footing(m)) {
        return begin_sliding(m, lost_footing);
    }
    if (becomes_jump_kick(m)) {
        return Next::again;
    }
    continue_combination(m, Action::walking, Action::crouch_slide);
    if (m.forward_vel >= 0.0F) {
        brake(m, 0.5F);
    } else {
        m.forward_vel = toward_zero(m.forward_vel, 8);
        follow_slope(m);
    }
    ground_step_or_fall(m);
    return Next::done;
}

}  // namespace lockstep::sm64::act
