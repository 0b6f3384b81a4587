// Holding and climbing a ledge. His position is on top of it throughout; only the drawing hangs below.
#include "sm64/actions/actions.hpp"
#include "sm64/floors.hpp"
#include "sm64/ground_step.hpp"

namespace lockstep::sm64::act {
namespace {

constexpr const char* ledge_gone = "the ledge is gone";

/// Follows let_go_of_ledge.
Next let_go(Mario& m, const char* cause) {
    m.vel.y = 0;
    m.forward_vel = -8;
    m.pos = moved_along(m.pos, m.face_yaw, -60);
    m.pos.y = at_least(m.world.find_floor(m.pos).height, m.pos.y - 100.0F);
    return cancel_into(m, Action::soft_bonk, cause);
}

void hold_on(State& m, Animation animation) {
    stop_on_floor(m);
    play(m, animation);
}

/// Follows climb_up_ledge.
void step_onto_ledge(State& m) {
    play(m, Animation::look_left);
    m.gfx_pos = m.pos = moved_along(m.pos, m.face_yaw, 14);
}

/// Follows update_ledge_climb. The timer is counted afterwards, so `idle` starts with it at 1.
void climb_up(Mario& m, Animation animation) {
    hold_on(m, animation);
    if (on_last_frame(m)) {
        enter(m, Action::idle, animation_ended);
        step_onto_ledge(m);
    }
    ++m.action_timer;
}

}  // namespace

Next ledge_grab(Mario& m) {
    constexpr u16 settling_frames = 10;
    if (m.action_timer < settling_frames) {
        ++m.action_timer;
    }
    if (m.floor_surface().normal.y < 0.9063078F) {
        return let_go(m, "the ledge is too steep");
    }
    if (m.input.has_any(Sense::z_pressed, Sense::off_floor)) {
        return let_go(m, m.senses(Sense::z_pressed) ? "Z pressed" : ledge_gone);
    }
    const bool has_room = m.ceil_height - m.floor_height >= mario_height;
    if (has_room && cancelled(m, {{Sense::a_pressed, Action::ledge_climb_fast}})) {
        return Next::again;
    }
    if (m.senses(Sense::stomped)) {
        if (m.is_told(Signal::knocked_back)) {
            hurt(m, 12);
        }
        return let_go(m, "the ground shook");
    }
    if (m.action_timer == settling_frames && m.senses(Sense::stick_tilted)) {
        if ((m.intended_yaw - m.face_yaw).magnitude() > quarter_turn.units) {
            return let_go(m, "the stick points back");
        }
        if (has_room) {
            return cancel_into(m, Action::ledge_climb_slow_1, "the stick points at the ledge");
        }
    }
    if (drop_behind(m, 30) < 100.0F && has_room) {
        return cancel_into(m, Action::ledge_climb_fast, "the floor behind is less than 100 below");
    }
    hold_on(m, Animation::hold_ledge);
    return Next::done;
}

Next ledge_climb_slow(Mario& m) {
    if (m.senses(Sense::off_floor)) {
        return let_go(m, ledge_gone);
    }
    if (m.action_timer >= 28 && m.input.has_any(Sense::stick_tilted, Sense::a_pressed, Sense::above_slide)) {
        step_onto_ledge(m);
        cancelled(m, cancel::usual);
        return Next::again;
    }
    climb_up(m, Animation::slow_ledge_climb);
    if (m.animation.frame == 17) {
        relabel(m, Action::ledge_climb_slow_2, "halfway up");
    }
    return Next::done;
}

Next ledge_climb_fast(Mario& m) {
    if (m.senses(Sense::off_floor)) {
        return let_go(m, ledge_gone);
    }
    climb_up(m, Animation::fast_ledge_climb);
    return Next::done;
}

Next ledge_climb_down(Mario& m) {
    if (m.senses(Sense::off_floor)) {
        return let_go(m, ledge_gone);
    }
    hold_on(m, Animation::ledge_climb_down);
    if (on_last_frame(m)) {
        enter(m, Action::ledge_grab, animation_ended, 1);
    }
    m.action_arg = 1;
    return Next::done;
}

}  // namespace lockstep::sm64::act
