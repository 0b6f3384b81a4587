// Dives, kicks and the ground pound.
#include "sm64/actions/actions.hpp"
#include "sm64/actions/impacts.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

constexpr Angle steepest_dive{-0x2AAA};

void land_from_dive(Mario& m) {
    if (lands_in_soft_ground(m) && m.face_pitch == steepest_dive) {
        drop_into(m, Action::head_stuck_in_ground, "dived more than 1000 into snow or sand");
    } else if (!knocked_down_by_fall(m, Action::hard_forward_ground_kb)) {
        enter(m, m.is_holding() ? Action::dive_picking_up : Action::dive_slide, "landed");
    }
    m.face_pitch = {};
}

/// He rises without a collision step, held back only by the ceiling from the start of the frame.
void wind_up_ground_pound(State& m) {
    if (m.action_timer < 10) {
        const Float y = m.pos.y + Float::from_integer(20 - 2 * m.action_timer);
        if (y + mario_height < m.ceil_height) {
            m.peak_height = m.pos.y = y;
            m.gfx_pos = m.pos;
        }
    }
    m.vel.y = -50;
    set_forward_vel(m, 0);
    play(m, m.action_arg == 0 ? Animation::ground_pound_spin : Animation::ground_pound_from_flight);
    if (++m.action_timer >= animation_length(m) + 4) {
        m.action_state = 1;
    }
}

}  // namespace

Next dive(Mario& m) {
    play(m, Animation::dive);
    if (reaches_for_object(m)) {
        take_hold(m);
        if (m.action != Action::dive) {
            return Next::again;
        }
    }
    update_air_without_turn(m, m.world);
    switch (fly(m)) {
        case AirStep::none:
            if (m.vel.y < 0.0F && m.face_pitch.units > steepest_dive.units) {
                m.face_pitch = Angle(toward(m.face_pitch.units, steepest_dive.units, 0x200));
            }
            break;
        case AirStep::landed: land_from_dive(m); break;
        case AirStep::hit_wall:
            bounce_backwards(m);
            m.face_pitch = {};
            let_go_of_all(m);
            knock_back_from_wall(m);
            break;
        case AirStep::hit_lava_wall: boost_off_lava_wall(m); break;
        default: break;
    }
    return Next::done;
}

Next jump_kick(Mario& m) {
    if (m.action_state == 0) {
        forget_animation(m);
        play(m, Animation::jump_kick);
        m.action_state = 1;
    }
    m.flags.set_if(m.animation.frame >= 0 && m.animation.frame < 8, Flag::kicking);
    update_air_without_turn(m, m.world);
    const AirStep result = fly(m);
    if (result == AirStep::landed && !lands_badly(m)) {
        enter(m, Action::freefall_land, "landed");
    } else if (result == AirStep::hit_wall) {
        set_forward_vel(m, 0);
    }
    return Next::done;
}

Next slide_kick(Mario& m) {
    if (m.action_state == 0 && m.action_timer == 0) {
        play(m, Animation::slide_kick);
    }
    if (slide_becomes_fall(m, Action::freefall, 2)) {
        return Next::again;
    }
    update_air_without_turn(m, m.world);
    switch (fly(m)) {
        case AirStep::landed:
            if (bounces_once(m)) {
                m.action_timer = 0;
            } else {
                enter(m, Action::slide_kick_slide, "landed");
            }
            break;
        case AirStep::hit_wall: knock_back_from_wall(m); break;
        case AirStep::hit_lava_wall: boost_off_lava_wall(m); break;
        default: break;
    }
    return Next::done;
}

Next ground_pound(Mario& m) {
    if (m.action_state == 0) {
        wind_up_ground_pound(m);
        return Next::done;
    }
    play(m, Animation::ground_pound);
    const AirStep result = fly(m);
    if (result == AirStep::hit_wall) {
        set_forward_vel(m, -16);
        knock_back_from_wall(m);
    } else if (result == AirStep::landed) {
        if (lands_in_soft_ground(m)) {
            enter(m, Action::butt_stuck_in_ground, "fell more than 1000 into snow or sand");
        } else if (!knocked_down_by_fall(m, Action::hard_backward_ground_kb)) {
            enter(m, Action::ground_pound_land, "landed");
        }
    }
    return Next::done;
}

}  // namespace lockstep::sm64::act
