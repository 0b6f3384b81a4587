// Being hurt, sucked down and drowned.
#include "sm64/actions/actions.hpp"
#include "sm64/hands.hpp"
#include "sm64/water_control.hpp"

namespace lockstep::sm64::act {
namespace {

void come_to(Mario& m, const char* cause) {
    enter(m, m.is_dead() ? Action::water_death : Action::water_idle, cause);
}

struct Swirl {
    Float distance;
    Angle turn;
};

Swirl swirl_at(Float distance) {
    if (distance <= 28.0F) {
        return {16, Angle(0x1800)};
    }
    if (distance < 256.0F) {
        return {distance - (12.0F - distance / 32.0F), Angle((7168.0F - distance * 20.0F).truncated())};
    }
    return {distance - 4.0F, Angle(0x800)};
}

}  // namespace

/// Follows common_water_knockback_step.
Next knocked_through_water(Mario& m) {
    drift_in_water(m);
    play(m, m.action == Action::forward_water_kb ? Animation::knocked_forward_in_water
                                                 : Animation::knocked_backward_in_water);
    if (on_last_frame(m)) {
        if (as_signed(m.action_arg) > 0) {
            m.invincible_timer = invincible_after_hit;
        }
        come_to(m, animation_ended);
    }
    return Next::done;
}

Next water_shocked(Mario& m) {
    if (play(m, Animation::shocked) == 0) {
        ++m.action_timer;
    }
    if (m.action_timer >= 6) {
        m.invincible_timer = invincible_after_hit;
        come_to(m, "the shock is over");
    }
    drift_in_water(m);
    return Next::done;
}

Next drowning(Mario& m) {
    if (m.action_state == 0) {
        play(m, Animation::gasp);
        m.action_state = on_last_frame(m) ? 1 : 0;
    } else if (m.action_state == 1 && play(m, Animation::drown) == 30) {
        trigger_warp(m, Warp::death, "drowned");
    }
    drift_in_water(m);
    return Next::done;
}

Next water_death(Mario& m) {
    drift_in_water(m);
    if (play(m, Animation::die_in_water) == 35) {
        trigger_warp(m, Warp::death, "died in the water");
    }
    return Next::done;
}

/// No walls or floors stop him.
Next caught_in_whirlpool(Mario& m) {
    const Vec3& centre = used_actor(m).position;
    Float x = m.pos.x - centre.x;
    Float z = m.pos.z - centre.z;
    const Float distance = length(x, z);
    m.height_on_object += m.vel.y;
    if (m.height_on_object < 0.0F) {
        m.height_on_object = 0;
        if (distance < 16.1F && m.action_timer++ == 16) {
            trigger_warp(m, Warp::death, "swallowed by the whirlpool");
        }
    }
    const Swirl swirl = swirl_at(distance);
    m.vel.y = -640.0F / (swirl.distance + 16.0F);
    if (distance < 1.0F) {
        x = swirl.distance * sine(m.face_yaw);
        z = swirl.distance * cosine(m.face_yaw);
    } else {
        x *= swirl.distance / distance;
        z *= swirl.distance / distance;
    }
    m.gfx_pos = m.pos = orbited(centre, {x, m.height_on_object, z}, swirl.turn);
    m.face_yaw = yaw_of(z, x) + half_turn;
    play(m, Animation::fall);
    return Next::done;
}

}  // namespace lockstep::sm64::act
