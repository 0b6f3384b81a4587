// Being carried off: by an enemy, by Hoot, and by the wind.
#include "sm64/actions/actions.hpp"
#include "sm64/actions/impacts.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

/// The gust speeds him up to 60 backwards, and then lets go.
void ride_gust(State& m) {
    if (m.action_state != 0) {
        if (m.forward_vel < -16.0F) {
            m.forward_vel += 0.8F;
        }
        if (m.vel.y < 0.0F && m.blown_gravity < 4.0F) {
            m.blown_gravity += 0.05F;
        }
    } else if (m.forward_vel > -60.0F) {
        m.forward_vel -= 6.0F;
    } else {
        m.action_state = 1;
    }
}

/// Follows mario_blow_off_cap.
void lose_cap(Mario& m) {
    if (m.flags.has(Flag::normal_cap) && m.flags.has(Flag::cap_on_head) &&
        !m.flags.has_any(Flag::vanish_cap, Flag::metal_cap, Flag::wing_cap)) {
        m.flags.clear(Flag::normal_cap, Flag::cap_on_head);
        m.note("his cap blows off");
    }
}

}  // namespace

/// It is the enemy that moves where he is drawn, and sets the speed of the throw.
Next grabbed(Mario& m) {
    if (!m.is_told(Signal::thrown)) {
        play(m, Animation::struggle);
        return Next::done;
    }
    m.face_yaw = used_actor(m).yaw;
    m.pos = m.gfx_pos;
    return cancel_into(m, m.forward_vel >= 0.0F ? Action::thrown_forward : Action::thrown_backward, "thrown",
                       m.is_told(Signal::set_down) ? 0 : 1);
}

Next riding_hoot(Mario& m) {
    const Actor& hoot = used_actor(m);
    if (cancelled(m, {cancel::without(Sense::a_held, Action::freefall)})) {
        return Next::again;
    }
    if (m.is_told(Signal::dropped_by_hoot)) {
        return cancel_into(m, Action::freefall, "Hoot lets go");
    }
    m.gfx_pos = m.pos = raised(hoot.position, -92.5F);
    m.vel = {};
    m.face_yaw = quarter_turn - hoot.yaw;
    if (m.action_state == 0) {
        play(m, Animation::grab_ceiling);
        if (on_last_frame(m)) {
            play(m, Animation::hang_from_hoot);
            m.action_state = 1;
        }
    }
    return Next::done;
}

Next tornado_twirling(Mario& m) {
    const Actor& tornado = used_actor(m);
    if (m.vel.y < 60.0F) {
        m.vel.y += 1.0F;
    }
    m.height_on_object = at_least(m.height_on_object + m.vel.y, 0);
    if (m.height_on_object > tornado.hitbox.height) {
        m.vel.y = at_least(m.vel.y, 20);
        return cancel_into(m, Action::twirling, "thrown from the top of the tornado", 1);
    }
    if (m.yaw_vel.units < 0x3000) {
        m.yaw_vel += Angle(0x100);
    }
    if (m.spin_on_object < 0x1000) {
        m.spin_on_object += 0x100;
    }
    m.twirl_yaw += m.yaw_vel;

    const Vec3& centre = tornado.position;
    const Vec3 offset{(m.pos.x - centre.x) * 0.95F, m.height_on_object, (m.pos.z - centre.z) * 0.95F};
    Vec3 next = orbited(centre, offset, Angle(m.spin_on_object));
    push_out_of_walls(m, m.world, next, at_waist);
    if (const SurfaceHit floor = m.world.find_floor(next); floor.surface != no_surface) {
        set_floor(m, floor);
        m.pos = next;
    } else {
        m.pos.y = at_least(next.y, m.floor_height);
    }
    m.gfx_pos = m.pos;
    ++m.action_timer;
    animate_twirl(m);
    return Next::done;
}

Next getting_blown(Mario& m) {
    ride_gust(m);
    if (++m.action_timer == 20) {
        lose_cap(m);
    }
    set_forward_vel(m, m.forward_vel);
    play(m, Animation::knocked_backward);
    const AirStep result = fly(m);
    if (result == AirStep::landed) {
        enter(m, Action::hard_backward_air_kb, "landed");
    } else if (result == AirStep::hit_wall) {
        play(m, Animation::knocked_forward);
        bounce_facing_away(m);
        stop_rising(m);
        set_forward_vel(m, -m.forward_vel);
    }
    return Next::done;
}

}  // namespace lockstep::sm64::act
