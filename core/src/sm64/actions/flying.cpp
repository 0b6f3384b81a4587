// The wing cap, and the ways into the sky: the cannon and the last of the triple jumps.
#include "sm64/actions/actions.hpp"
#include "sm64/actions/impacts.hpp"
#include "sm64/cosmetics.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

constexpr i32 steepest_flight = 0x2AAA;

/// Climbing and turning cost speed, and below 32 his nose drops. Follows update_flying.
void glide(Mario& m) {
    m.pitch_vel = steered_rate(m.pitch_vel, against(m.stick_y * (m.forward_vel / 5.0F)), 0x20);
    m.yaw_vel = steered_rate(m.yaw_vel, against(m.stick_x * (m.forward_vel / 4.0F)), 0x10);
    m.face_yaw += m.yaw_vel;
    m.face_roll = Angle(m.yaw_vel.units * -20);

    m.forward_vel -= 2.0F * (Float::from_integer(m.face_pitch.units) / 16384.0F) + 0.1F;
    m.forward_vel = at_least(m.forward_vel - 0.5F * (1.0F - cosine(m.yaw_vel)), 0);
    if (m.forward_vel > 4.0F) {
        m.face_pitch = turned_by(m.face_pitch, (m.forward_vel - 32.0F) * (m.forward_vel > 16.0F ? 6.0F : 10.0F));
    } else {
        m.face_pitch += Angle(-0x400);
    }
    m.face_pitch = clamped(m.face_pitch + m.pitch_vel, -steepest_flight, steepest_flight);
    m.vel = along_heading(m.forward_vel, m.face_pitch, m.face_yaw);
    set_slide_vel(m, m.vel.x, m.vel.z);
}

/// The argument is 0 from a cannon, 1 from a jump, and 2 from the start of a level.
void open_wings(State& m) {
    play(m, m.action_arg == 0 ? Animation::spread_wings : Animation::updraft_flip);
    if (on_last_frame(m)) {
        if (m.action_arg == 2) {
            m.action_arg = 1;
        }
        play(m, Animation::fly);
        m.action_state = 1;
    }
}

void crash_into_wall(Mario& m) {
    set_forward_vel(m, -16);
    m.face_pitch = {};
    knock_back_from_wall(m);
}

void land_on_stomach(Mario& m) {
    enter(m, Action::dive_slide, "landed");
    m.face_pitch = {};
}

/// Returns whether he fires.
bool aims_cannon(Mario& m) {
    m.face_pitch = clamped(m.face_pitch + against(m.stick_y * 10.0F), 0, 0x38E3);
    m.cannon_aim = std::clamp(wrapping_add(m.cannon_aim, against(m.stick_x * 10.0F).units), -0x4000, 0x4000);
    m.face_yaw = m.cannon_yaw + Angle(m.cannon_aim);
    if (!m.senses(Sense::a_pressed)) {
        return false;
    }
    used_actor(m);
    m.forward_vel = 100.0F * cosine(m.face_pitch);
    m.vel.y = 100.0F * sine(m.face_pitch);
    m.pos = sum(m.pos, along_heading(120, m.face_pitch, m.face_yaw));
    m.drawn = true;
    enter(m, Action::shot_from_cannon, "A pressed");
    return true;
}

}  // namespace

Next flying_triple_jump(Mario& m) {
    if (cancelled(m, {cancel::dive, cancel::ground_pound})) {
        return Next::again;
    }
    if (m.action_state == 0) {
        play(m, Animation::flying_triple_jump);
        if (near_last_frame(m)) {
            play(m, Animation::roll_forward);
            m.action_state = 1;
        }
    }
    if (m.vel.y < 4.0F) {
        keep_forward_vel_from(m, 32);
        enter(m, Action::flying, "the top of the jump", 1);
    }
    ++m.action_timer;
    update_air_without_turn(m, m.world);
    if (lands_after_drifting(m) && !lands_badly(m)) {
        enter(m, Action::double_jump_land, "landed");
    }
    return Next::done;
}

Next flying(Mario& m) {
    if (m.senses(Sense::z_pressed)) {
        return cancel_into(m, Action::ground_pound, "Z pressed", 1);
    }
    if (!m.flags.has(Flag::wing_cap)) {
        return cancel_into(m, Action::freefall, "the wing cap is gone");
    }
    if (m.action_state == 0) {
        open_wings(m);
    }
    glide(m);
    switch (fly(m)) {
        case AirStep::none: m.action_timer = 0; break;
        case AirStep::landed:
            land_on_stomach(m);
            play(m, Animation::dive);
            skip_animation_to(m, 7);
            break;
        case AirStep::hit_wall:
            if (m.wall != no_surface) {
                crash_into_wall(m);
                break;
            }
            if (++m.action_timer == 30) {
                m.action_timer = 0;
            }
            m.face_pitch = clamped(m.face_pitch - Angle(0x200), -steepest_flight, steepest_flight);
            break;
        case AirStep::hit_lava_wall: boost_off_lava_wall(m); break;
        default: break;
    }
    cosmetics::pitch_sliding_sound(m);
    return Next::done;
}

/// The action's state counts his landings, and he bounces from the first.
Next special_triple_jump(Mario& m) {
    if (cancelled(m, {cancel::dive, cancel::ground_pound})) {
        return Next::again;
    }
    update_air_without_turn(m, m.world);
    const AirStep result = fly(m);
    if (result == AirStep::hit_wall) {
        bounce_backwards(m);
    } else if (result == AirStep::landed && m.action_state++ == 0) {
        m.vel.y = 42;
    } else if (result == AirStep::landed) {
        enter(m, Action::freefall_land_stop, "landed");
    }
    play(m, m.action_state == 0 || m.vel.y > 0.0F ? Animation::roll_forward : Animation::fall);
    return Next::done;
}

Next in_cannon(Mario& m) {
    enum Phase : u16 { entering, rising, aiming };
    if (m.action_state == entering) {
        m.pos = raised(used_actor(m).position, 350);
        m.vel = {};
        m.forward_vel = 0;
        m.drawn = false;
        m.action_state = rising;
    } else if (m.action_state == rising && used_actor(m).ready) {
        m.face_pitch = used_actor(m).pitch;
        m.face_yaw = m.cannon_yaw = used_actor(m).yaw;
        m.cannon_aim = 0;
        m.action_state = aiming;
    } else if (m.action_state == aiming && aims_cannon(m)) {
        return Next::done;
    }
    m.gfx_pos = m.pos;
    play(m, Animation::dive);
    return Next::done;
}

Next shot_from_cannon(Mario& m) {
    set_forward_vel(m, m.forward_vel);
    switch (fly(m)) {
        case AirStep::none:
            play(m, Animation::float_on_stomach);
            m.face_pitch = yaw_of(m.forward_vel, m.vel.y);
            break;
        case AirStep::landed: land_on_stomach(m); break;
        case AirStep::hit_wall: crash_into_wall(m); break;
        case AirStep::hit_lava_wall: boost_off_lava_wall(m); break;
        default: break;
    }
    // These go on to undo a landing or a crash.
    if (m.flags.has(Flag::wing_cap) && m.vel.y < 0.0F) {
        enter(m, Action::flying, "he has begun to fall, and has wings");
    }
    m.forward_vel = m.forward_vel.plus_double(-0.05, m.rounding());
    keep_forward_vel_from(m, 10);
    return Next::done;
}

}  // namespace lockstep::sm64::act
