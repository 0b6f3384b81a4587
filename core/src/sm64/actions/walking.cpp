// Moving on foot and on all fours, turning and stopping.
#include "sm64/actions/actions.hpp"
#include "sm64/actions/gait.hpp"
#include "sm64/cosmetics.hpp"
#include "sm64/floors.hpp"
#include "sm64/ground_control.hpp"
#include "sm64/ground_step.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

/// A, then B. The latter follows check_ground_dive_or_punch.
bool leaves_stride(Mario& m, const Cancel& on_a) {
    if (cancelled(m, {on_a})) {
        return true;
    }
    if (!m.senses(Sense::b_pressed)) {
        return false;
    }
    if (m.forward_vel >= 29.0F && m.stick_reach > 48.0F) {
        m.vel.y = 20;
        enter(m, Action::dive, "B pressed at a run", 1);
    } else {
        enter(m, Action::move_punching, "B pressed");
    }
    return true;
}

bool stick_points_back(const State& m) {
    return (m.intended_yaw - m.face_yaw).magnitude() > 0x471C;
}

/// Follows begin_braking_action.
Next stop_walking(Mario& m, const char* cause) {
    if (m.action_state == sidling) {
        m.face_yaw = Angle(as_signed(m.action_arg));
        return cancel_into(m, Action::standing_against_wall, cause);
    }
    const bool skids = m.forward_vel >= 16.0F && m.floor_surface().normal.y >= 0.17364818F;
    return cancel_into(m, skids ? Action::braking : Action::decelerating, cause);
}

/// Follows check_ledge_climb_down.
void climb_down_at_edge(Mario& m) {
    if (m.forward_vel >= 10.0F) {
        return;
    }
    Vec3 beyond = m.pos;
    const SurfaceId id = push_out_of_walls(m, m.world, beyond, {-10, 10});
    if (id == no_surface) {
        return;
    }
    const Surface& wall = m.world.surface(id);
    const SurfaceHit below = m.world.find_floor(beyond);
    if (below.surface == no_surface || beyond.y - below.height <= mario_height ||
        !roughly_aligned(wall.yaw, m.face_yaw)) {
        return;
    }
    m.pos.x = beyond.x - 20.0F * wall.normal.x;
    m.pos.z = beyond.z - 20.0F * wall.normal.z;
    m.face_pitch = {};
    m.face_yaw = wall.yaw + half_turn;
    enter(m, Action::ledge_climb_down, "walked slowly over an edge");
    play(m, Animation::ledge_climb_down);
}

/// Follows begin_walking_action.
void set_off(Mario& m, Float speed, Action action, const char* cause) {
    m.face_yaw = m.intended_yaw;
    set_forward_vel(m, speed);
    enter(m, action, cause);
}

}  // namespace

Next walking(Mario& m) {
    drop_object(m);
    if (loses_footing(m)) {
        return begin_sliding(m, lost_footing);
    }
    if (m.senses(Sense::first_person)) {
        return stop_walking(m, "C-up");
    }
    if (leaves_stride(m, cancel::jump_chain)) {
        return Next::again;
    }
    if (m.senses(Sense::no_stick_or_jump)) {
        return stop_walking(m, "the stick is released");
    }
    if (stick_points_back(m) && m.forward_vel >= 16.0F) {
        return cancel_into(m, Action::turning_around, "the stick points back");
    }
    if (cancelled(m, {cancel::crouch_slide})) {
        return Next::again;
    }
    const Vec3 start = m.pos;
    const Angle start_yaw = m.face_yaw;
    m.action_state = 0;
    steer_on_foot(m);
    switch (ground_step_or_fall(m)) {
        case GroundStep::left_ground: play(m, Animation::fall); break;
        case GroundStep::moved: animate_gait(m); break;
        case GroundStep::hit_wall: push_or_sidle(m, start); break;
    }
    climb_down_at_edge(m);
    if (const Animation playing{m.animation.id}; playing == Animation::walk || playing == Animation::run) {
        cosmetics::lean_into_turn(m, m.face_yaw - start_yaw);
    }
    return Next::done;
}

Next crawling(Mario& m) {
    if (loses_footing(m)) {
        return begin_sliding(m, lost_footing);
    }
    if (cancelled(m, {{Sense::first_person, Action::stop_crawling}}) || leaves_stride(m, cancel::jump(Action::jump)) ||
        cancelled(m, {{Sense::no_stick_or_jump, Action::stop_crawling},
                      cancel::without(Sense::z_held, Action::stop_crawling)})) {
        return Next::again;
    }
    m.intended_mag *= 0.1F;
    steer_on_foot(m);
    const GroundStep result = ground_step_or_fall(m);
    if (result == GroundStep::hit_wall && m.forward_vel > 10.0F) {
        set_forward_vel(m, 10);
    }
    if (result != GroundStep::left_ground) {
        lie_on_floor(m);
    }
    play_at_rate(m, Animation::crawl, animation_rate(m.intended_mag * 2.0F));
    return Next::done;
}

Next turning_around(Mario& m) {
    if (cancelled(m, {cancel::slide, cancel::jump(Action::side_flip), {Sense::no_stick_or_jump, Action::braking}})) {
        return Next::again;
    }
    if (!stick_points_back(m)) {
        return cancel_into(m, Action::walking, "the stick no longer points back");
    }
    if (brake(m, 2)) {
        set_off(m, 8, Action::finish_turning_around, came_to_rest);
        return Next::again;
    }
    cosmetics::pitch_sliding_sound(m);
    ground_step_or_fall(m);
    if (m.forward_vel >= 18.0F) {
        play(m, Animation::turn_skid);
        return Next::done;
    }
    play(m, Animation::turn_finish);
    if (on_last_frame(m)) {
        set_off(m, m.forward_vel > 0.0F ? -m.forward_vel : 8.0F, Action::walking, animation_ended);
    }
    return Next::done;
}

Next finish_turning_around(Mario& m) {
    if (cancelled(m, {cancel::slide, cancel::jump(Action::side_flip)})) {
        return Next::again;
    }
    steer_on_foot(m);
    play(m, Animation::turn_finish);
    ground_step_or_fall(m);
    if (on_last_frame(m)) {
        enter(m, Action::walking, animation_ended);
    }
    return Next::done;
}

Next braking(Mario& m) {
    if (!m.senses(Sense::first_person) && cancelled(m, cancel::usual)) {
        return Next::again;
    }
    if (brake(m, 2)) {
        return cancel_into(m, Action::braking_stop, came_to_rest);
    }
    if (cancelled(m, {{Sense::b_pressed, Action::move_punching}})) {
        return Next::again;
    }
    if (ground_step_or_fall(m) == GroundStep::hit_wall) {
        stop_at_wall(m, Action::backward_ground_kb, Action::braking_stop);
    }
    cosmetics::pitch_sliding_sound(m);
    play(m, Animation::skid);
    return Next::done;
}

Next decelerating(Mario& m) {
    if (!m.senses(Sense::first_person)) {
        if (loses_footing(m)) {
            return begin_sliding(m, lost_footing);
        }
        if (leaves_stride(m, cancel::jump_chain) || cancelled(m, {cancel::walk, cancel::crouch_slide})) {
            return Next::again;
        }
    }
    if (slow_to_rest(m)) {
        return cancel_into(m, Action::idle, came_to_rest);
    }
    shuffle(m, {Action::freefall, Animation::look_left, Animation::walk, 4});
    return Next::done;
}

}  // namespace lockstep::sm64::act
