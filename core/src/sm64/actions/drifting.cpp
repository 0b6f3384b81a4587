// Flights that no button ends: twirls, lava boosts, updrafts, and a slide that has left the ground.
#include "sm64/actions/actions.hpp"
#include "sm64/actions/impacts.hpp"
#include "sm64/air_control.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

/// Returns whether he landed.
bool drift(Mario& m) {
    steer_freely(m);
    return lands_after_drifting(m);
}

/// The action's state counts the bounces.
void land_from_lava_boost(Mario& m) {
    if (m.floor_surface().type == SurfaceType::lava) {
        m.action_state = 0;
        burn(m);
        m.vel.y = 84;
    } else if (m.action_state < 2 && m.vel.y < 0.0F) {
        ++m.action_state;
        m.vel.y = -m.vel.y * 0.4F;
        set_forward_vel(m, m.forward_vel * 0.5F);
    } else {
        enter(m, Action::lava_boost_land, "landed");
    }
}

}  // namespace

void animate_twirl(State& m) {
    play(m, m.action_arg == 0 ? Animation::start_twirl : Animation::twirl);
    if (near_last_frame(m)) {
        m.action_arg = 1;
    }
}

Next twirling(Mario& m) {
    m.yaw_vel = Angle(toward(m.yaw_vel.units, m.senses(Sense::a_held) ? 0x2000 : 0x1800, 0x200));
    m.twirl_yaw += m.yaw_vel;
    animate_twirl(m);
    if (drift(m)) {
        enter(m, Action::twirl_land, "landed");
    }
    return Next::done;
}

Next lava_boost(Mario& m) {
    if (!m.senses(Sense::stick_tilted)) {
        m.forward_vel = toward_zero(m.forward_vel, air_drag);
    }
    if (drift(m)) {
        land_from_lava_boost(m);
    }
    play(m, Animation::lava_boost);
    if (m.is_dead()) {
        trigger_warp(m, Warp::death, "burnt to death");
    }
    return Next::done;
}

Next vertical_wind(Mario& m) {
    play(m, m.action_state == 0 ? Animation::updraft_flip : Animation::float_on_stomach);
    if (m.action_state == 0 && near_last_frame(m)) {
        m.action_state = 1;
    }
    update_air_without_turn(m, m.world);
    const AirStep result = fly(m);
    if (result == AirStep::landed) {
        enter(m, Action::dive_slide, "landed");
    } else if (result == AirStep::hit_wall) {
        set_forward_vel(m, -16);
    }
    return Next::done;
}

Next butt_slide_air(Mario& m) {
    const bool carrying = m.action == Action::hold_butt_slide_air;
    if ((carrying && told_to_drop(m, Action::hold_freefall, 1)) ||
        slide_becomes_fall(m, carrying ? Action::hold_freefall : Action::freefall, 1)) {
        return Next::again;
    }
    update_air_with_turn(m, m.world);
    switch (fly(m)) {
        case AirStep::landed:
            if (m.floor_surface().normal.y < 0.9848077F || !bounces_once(m)) {
                enter(m, carrying ? Action::hold_butt_slide : Action::butt_slide, "landed");
            }
            break;
        case AirStep::hit_wall:
            if (carrying) {
                drop_object(m);
            }
            knock_back_from_wall(m);
            break;
        case AirStep::hit_lava_wall: boost_off_lava_wall(m); break;
        default: break;
    }
    play(m, carrying ? Animation::carry_butt_slide : Animation::butt_slide);
    return Next::done;
}

}  // namespace lockstep::sm64::act
