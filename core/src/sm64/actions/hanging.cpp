// Hanging from a ceiling. Bit 0 of the action's argument says by which hand.
#include "sm64/actions/actions.hpp"

namespace lockstep::sm64::act {
namespace {

enum class Reach { moved, blocked, lost_grip };

/// With no ceiling at all, the game follows a null pointer here.
bool lets_go(Mario& m) {
    if (cancelled(m, {cancel::without(Sense::a_held, Action::freefall), cancel::ground_pound})) {
        return true;
    }
    if (m.world.surface(m.ceil).type != SurfaceType::hangable) {
        enter(m, Action::freefall, "the ceiling cannot be hung from");
        return true;
    }
    return false;
}

/// Follows update_hang_stationary.
void hang_still(State& m) {
    m.forward_vel = m.vel.y = 0;
    set_slide_vel(m, 0, 0);
    m.pos.y = m.ceil_height - mario_height;
    m.gfx_pos = m.pos;
}

/// Follows perform_hanging_step.
Verdict<Reach> move_into(Mario& m, const Surroundings& around) {
    m.wall = around.upper_wall;
    if (around.floor.surface == no_surface) {
        return {Reach::blocked, "out of bounds"};
    }
    if (around.ceil.surface == no_surface) {
        return {Reach::lost_grip, "no ceiling"};
    }
    if (around.ceil.height - around.floor.height <= mario_height) {
        return {Reach::blocked, "no room above the floor"};
    }
    if (m.world.surface(around.ceil.surface).type != SurfaceType::hangable) {
        return {Reach::lost_grip, "the ceiling cannot be hung from"};
    }
    const Float rise = around.ceil.height - (around.pos.y + mario_height);
    if (rise < -30.0F) {
        return {Reach::blocked, "the ceiling is more than 30 lower"};
    }
    if (rise > 30.0F) {
        return {Reach::lost_grip, "the ceiling is more than 30 higher"};
    }
    // His height lags a frame: it comes from the ceiling that he leaves.
    m.pos = {around.pos.x, m.ceil_height - mario_height, around.pos.z};
    set_floor(m, around.floor);
    m.ceil = around.ceil.surface;
    m.ceil_height = around.ceil.height;
    return {Reach::moved, "moved freely"};
}

/// Follows update_hang_moving.
Reach swing(Mario& m) {
    turn_toward_stick(m);
    m.slide_yaw = m.face_yaw;
    set_forward_vel(m, at_most(m.forward_vel + 1.0F, 4));
    m.vel.y = 0;

    const Float down = m.world.surface(m.ceil).normal.y;
    const Vec3 intended{m.pos.x - down * m.vel.x, m.pos.y, m.pos.z - down * m.vel.z};
    Surroundings around{.pos = intended, .lower_wall = no_surface};
    around.upper_wall = push_out_of_walls(m, m.world, around.pos, {50, 50});
    find_floor_and_ceiling(m.world, around);
    const Verdict<Reach> verdict = move_into(m, around);
    m.gfx_pos = m.pos;
    if (m.observer != nullptr) [[unlikely]] {
        m.observer->stepped({StepKind::hanging, 0, intended, around, m.pos, verdict.branch});
    }
    return verdict.result;
}

}  // namespace

Next start_hanging(Mario& m) {
    if (++m.action_timer > 30 && cancelled(m, {{Sense::stick_tilted, Action::hanging}})) {
        return Next::again;
    }
    if (lets_go(m)) {
        return Next::again;
    }
    play(m, Animation::grab_ceiling);
    hang_still(m);
    if (on_last_frame(m)) {
        enter(m, Action::hanging, animation_ended);
    }
    return Next::done;
}

Next hanging(Mario& m) {
    if (cancelled(m, {{.when = Sense::stick_tilted, .to = Action::hang_moving, .argument = m.action_arg}}) ||
        lets_go(m)) {
        return Next::again;
    }
    play(m, bit_is_set(m.action_arg, 0) ? Animation::hang_left_hand : Animation::hang_right_hand);
    hang_still(m);
    return Next::done;
}

Next hang_moving(Mario& m) {
    if (lets_go(m)) {
        return Next::again;
    }
    play(m, bit_is_set(m.action_arg, 0) ? Animation::swing_right_hand : Animation::swing_left_hand);
    if (near_last_frame(m)) {
        m.action_arg ^= 1U;
        if (m.senses(Sense::no_stick_or_jump)) {
            return cancel_into(m, Action::hanging, "the stick is released", m.action_arg);
        }
    }
    if (swing(m) == Reach::lost_grip) {
        enter(m, Action::freefall, "the ceiling ended");
    }
    return Next::done;
}

}  // namespace lockstep::sm64::act
