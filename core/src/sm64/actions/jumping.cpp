// Jumps, falls, rollouts and wall kicks.
#include "sm64/actions/actions.hpp"
#include "sm64/actions/impacts.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

enum class OnB { nothing, dive, kick_or_dive };

struct Jump {
    Action action;
    Action landing;
    Animation animation;  ///< The usual one.
    Grabs grabs;
    OnB on_b;
    bool can_ground_pound = true;
};

constexpr std::array<Jump, 11> jumps{{
    {Action::jump, Action::jump_land, Animation::jump, Grabs::ledge_or_ceiling, OnB::kick_or_dive},
    {Action::freefall, Action::freefall_land, Animation::fall, Grabs::ledge, OnB::dive},
    {Action::double_jump, Action::double_jump_land, Animation::double_jump_rise, Grabs::ledge_or_ceiling,
     OnB::kick_or_dive},
    {Action::triple_jump, Action::triple_jump_land, Animation::triple_jump, Grabs::nothing, OnB::dive},
    {Action::backflip, Action::backflip_land, Animation::backflip, Grabs::nothing, OnB::nothing},
    {Action::side_flip, Action::side_flip_land, Animation::side_flip, Grabs::ledge, OnB::dive},
    {Action::wall_kick_air, Action::jump_land, Animation::wall_kick, Grabs::ledge, OnB::dive},
    {Action::long_jump, Action::long_jump_land, Animation::fast_long_jump, Grabs::ledge, OnB::nothing, false},
    {Action::top_of_pole_jump, Action::freefall_land, Animation::handstand_jump, Grabs::ledge, OnB::nothing, false},
    {Action::hold_jump, Action::hold_jump_land, Animation::carry_jump, Grabs::ledge, OnB::nothing, false},
    {Action::hold_freefall, Action::hold_freefall_land, Animation::carry_fall, Grabs::ledge, OnB::nothing, false},
}};

Animation animation_of(const State& m, const Jump& jump) {
    if (m.action == Action::long_jump && m.long_jump_slow) {
        return Animation::slow_long_jump;
    }
    if (m.action == Action::freefall && m.action_arg != 0) {
        if (m.action_arg > 2) {
            halt(Exit::out_of_scope, "freefall with an argument above 2 plays an uninitialised animation");
        }
        return m.action_arg == 1 ? Animation::fall_from_slide : Animation::fall_from_slide_kick;
    }
    const bool from_slide = m.action == Action::hold_freefall && m.action_arg != 0;
    return from_slide ? Animation::carry_fall_from_slide : jump.animation;
}

void jump_into_wall(Mario& m) {
    if (m.forward_vel <= 16.0F) {
        set_forward_vel(m, 0);
    } else if (m.wall == no_surface) {
        bonk(m, "stopped above speed 16, with no wall to kick");
    } else {
        mirror_facing(m);
        enter(m, Action::air_hit_wall, "hit a wall above speed 16");
    }
}

}  // namespace

/// Follows act_jump and its relatives, and common_air_action_step.
Next jump_through_air(Mario& m) {
    if (m.action == Action::triple_jump &&
        m.influenced(Influence::special_triple_jump, m.world.environment().progress.special_triple_jump)) {
        return cancel_into(m, Action::special_triple_jump, "Yoshi has given him the special triple jump");
    }
    const Jump& jump = row_for(m, jumps);
    const bool past_double_peak = m.action == Action::double_jump && m.vel.y < 0.0F;
    if (jump.on_b != OnB::nothing && m.senses(Sense::b_pressed)) {
        const bool kicks = jump.on_b == OnB::kick_or_dive && m.forward_vel <= 28.0F;
        return cancel_into(m, kicks ? Action::jump_kick : Action::dive, "B pressed");
    }
    if (jump.can_ground_pound && cancelled(m, {cancel::ground_pound})) {
        return Next::again;
    }
    const Animation animation = past_double_peak ? Animation::double_jump_fall : animation_of(m, jump);
    update_air_without_turn(m, m.world);
    switch (fly(m, jump.grabs)) {
        case AirStep::none: play(m, animation); break;
        case AirStep::landed:
            if (!lands_badly(m)) {
                enter(m, jump.landing, "landed");
            }
            break;
        case AirStep::hit_wall:
            play(m, animation);
            jump_into_wall(m);
            break;
        case AirStep::grabbed_ledge:
            play(m, Animation::hold_ledge);
            drop_into(m, Action::ledge_grab, "grabbed a ledge");
            break;
        case AirStep::grabbed_ceiling: enter(m, Action::start_hanging, "grabbed a ceiling"); break;
        case AirStep::hit_lava_wall: boost_off_lava_wall(m); break;
    }
    return Next::done;
}

Next steep_jump(Mario& m) {
    if (cancelled(m, {cancel::dive})) {
        return Next::again;
    }
    set_forward_vel(m, 0.98F * m.forward_vel);
    if (fly_until_wall(m) == AirStep::landed && !lands_badly(m)) {
        m.face_pitch = {};
        if (m.forward_vel < 0.0F) {
            begin_sliding(m, "landed moving backwards");
        } else {
            enter(m, Action::jump_land, "landed");
        }
    }
    play(m, Animation::jump);
    return Next::done;
}

Next air_hit_wall(Mario& m) {
    drop_object(m);
    if (++m.action_timer > 2) {
        m.wall_kick_timer = 5;
        bonk(m, "no wall kick on the first frame");
        return Next::again;
    }
    if (m.senses(Sense::a_pressed)) {
        m.face_yaw += half_turn;
        return cancel_into(m, Action::wall_kick_air, "A pressed on the first frame at a wall");
    }
    // The original forgets to return a value, and leaves the animation's frame in the register. That is -1 on entry,
    // so both passes that allow a kick fall in one frame.
    return play(m, Animation::touch_wall) != 0 ? Next::again : Next::done;
}

/// Follows act_forward_rollout and act_backward_rollout.
Next roll_out(Mario& m) {
    enum Phase : u16 { starting, rolling, falling };
    const bool forwards = m.action == Action::forward_rollout;
    const Animation roll = forwards ? Animation::roll_forward : Animation::roll_backward;
    if (m.action_state == starting) {
        m.vel.y = 30;
        m.action_state = rolling;
    }
    update_air_without_turn(m, m.world);
    switch (fly_until_wall(m)) {
        case AirStep::none: play(m, m.action_state == rolling ? roll : Animation::fall); break;
        case AirStep::landed: enter(m, Action::freefall_land_stop, "landed"); break;
        default: break;
    }
    if (m.action_state == rolling && (forwards ? near_last_frame(m) : m.animation.frame == 2)) {
        m.action_state = falling;
    }
    return Next::done;
}

}  // namespace lockstep::sm64::act
