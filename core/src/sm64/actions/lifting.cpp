// Picking up, putting down and throwing, and doing so to Bowser.
#include "sm64/actions/actions.hpp"
#include "sm64/actions/impacts.hpp"
#include "sm64/ground_step.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

constexpr std::array upsets{cancel::dropping(cancel::stomp), cancel::dropping(cancel::fall)};
constexpr std::array upsets_after_air_throw{cancel::stomp, cancel::fall};

struct Parting {
    Action action;
    Animation animation;
    u16 cue;  ///< The frame on which the object leaves his hands.
    std::span<const Cancel> cancels = upsets;
};

constexpr u16 air_throw_cue = 4;

constexpr std::array<Parting, 4> partings{{
    {Action::placing_down, Animation::place_down, 8},
    {Action::throwing, Animation::ground_throw, 7},
    {Action::heavy_throw, Animation::heavy_throw, 13},
    {Action::air_throw_land, Animation::air_throw, air_throw_cue, upsets_after_air_throw},
}};

/// He spins faster by how far the stick has turned. The argument says that `twirl_yaw` has its last direction.
void wind_up(State& m) {
    if (m.intended_mag <= 20.0F) {
        m.action_arg = 0;
        m.yaw_vel = Angle(toward(m.yaw_vel.units, 0, 64));
        return;
    }
    if (m.action_arg == 0) {
        m.action_arg = 1;
    } else {
        const i32 gain = std::clamp((m.intended_yaw - m.twirl_yaw).units / 0x80, -0x80, 0x80);
        m.yaw_vel = clamped(m.yaw_vel + Angle(gain), -0x1000, 0x1000);
    }
    m.twirl_yaw = m.intended_yaw;
}

}  // namespace

/// The punch first plays to its end, and the object may be far away by then.
Next picking_up(Mario& m) {
    if (cancelled(m, upsets)) {
        return Next::again;
    }
    if (m.action_state == 0 && on_last_frame(m)) {
        take_hold(m);
        m.action_state = 1;
    }
    if (m.action_state == 1) {
        const bool heavy = held_actor(m).subtypes.has(Subtype::grabs_mario);
        play(m, heavy ? Animation::lift_heavy : Animation::lift_light);
        if (on_last_frame(m)) {
            enter(m, heavy ? Action::hold_heavy_idle : Action::hold_idle, animation_ended);
        }
    }
    stand_still(m);
    return Next::done;
}

/// Follows the act_ routine of each action in the table.
Next let_go_on_cue(Mario& m) {
    if (m.action == Action::throwing && m.is_holding() && held_actor(m).subtypes.has(Subtype::holdable_npc)) {
        return cancel_into(m, Action::placing_down, "he would not throw a friend");
    }
    const Parting& parting = row_for(m, partings);
    if (cancelled(m, parting.cancels)) {
        return Next::again;
    }
    if (++m.action_timer == parting.cue) {
        drop_object(m);
    }
    stand_and_play(m, parting.animation, Action::idle);
    return Next::done;
}

Next air_throw(Mario& m) {
    if (++m.action_timer == air_throw_cue) {
        drop_object(m);
    }
    play(m, Animation::air_throw);
    update_air_without_turn(m, m.world);
    if (fly_until_wall(m) == AirStep::landed && !lands_badly(m)) {
        relabel(m, Action::air_throw_land, "landed");
    }
    return Next::done;
}

Next picking_up_bowser(Mario& m) {
    if (m.action_state == 0) {
        m.action_state = 1;
        m.yaw_vel = {};
        take_hold(m);
    }
    play(m, Animation::grab_bowser);
    if (on_last_frame(m)) {
        enter(m, Action::holding_bowser, animation_ended);
    }
    stand_still(m);
    return Next::done;
}

Next holding_bowser(Mario& m) {
    if (cancelled(m, {{Sense::b_pressed, Action::releasing_bowser}})) {
        return Next::again;
    }
    if (m.yaw_vel != Angle()) {
        m.action_timer = 0;
        play(m, Animation::swing_bowser);
    } else if (m.action_timer++ > 120) {
        return cancel_into(m, Action::releasing_bowser, "he has not spun for four seconds", 1);
    } else {
        play(m, Animation::hold_bowser);
    }
    wind_up(m);
    m.face_yaw += m.yaw_vel;
    stand_still(m);
    return Next::done;
}

Next releasing_bowser(Mario& m) {
    if (++m.action_timer == 1) {
        drop_object(m);
    }
    m.yaw_vel = {};
    stand_and_play(m, Animation::release_bowser, Action::idle);
    return Next::done;
}

}  // namespace lockstep::sm64::act
