#include "sm64/water_control.hpp"

#include "sm64/floors.hpp"

namespace lockstep::sm64 {
namespace {

/// Follows get_buoyancy.
Float buoyancy(const State& m) {
    if (m.flags.has(Flag::metal_cap)) {
        return has_trait(m.action, Trait::invulnerable) ? -2.0F : -18.0F;
    }
    if (is_near_surface(m)) {
        return 1.25F;
    }
    return has_trait(m.action, Trait::moving) ? 0.0F : -2.0F;
}

/// Follows update_swimming_yaw and update_swimming_pitch.
void steer_in_water(Mario& m) {
    m.yaw_vel = steered_rate(m.yaw_vel, against(10.0F * m.stick_x), 0x10);
    m.face_yaw += m.yaw_vel;
    m.face_roll = Angle(m.yaw_vel.units * -8);
    const i32 pitch = m.face_pitch.units;
    m.face_pitch = Angle(toward(pitch, against(252.0F * m.stick_y).units, pitch < 0 ? 0x100 : 0x200));
}

/// Follows update_swimming_speed.
void propel(State& m, Float drag_above) {
    if (has_trait(m.action, Trait::stationary)) {
        m.forward_vel -= 2.0F;
    }
    m.forward_vel = at_most(at_least(m.forward_vel, 0), 28);
    if (m.forward_vel > drag_above) {
        m.forward_vel -= 0.5F;
    }
    m.vel = raised(along_heading(m.forward_vel, m.face_pitch, m.face_yaw), buoyancy(m));
}

void slip_along(Mario& m, WaterStep obstacle) {
    const i32 pitch = m.face_pitch.units;
    if (obstacle == WaterStep::hit_floor) {
        m.face_pitch = Angle(std::max<i32>(pitch, (Angle() - slope_toward(m, m.face_yaw + half_turn)).units));
    } else if (obstacle == WaterStep::hit_ceiling && pitch > -0x3000) {
        m.face_pitch = Angle(pitch - 0x100);
    } else if (obstacle == WaterStep::hit_wall && m.stick_y == 0.0F) {
        m.face_pitch =
            pitch > 0 ? clamped(Angle(pitch + 0x200), -0x8000, 0x3F00) : clamped(Angle(pitch - 0x200), -0x3F00, 0x7FFF);
    }
}

/// Follows surface_swim_bob.
void bob(State& m) {
    if (m.bob.rate != Angle() && m.pos.y > under_water(m, 85) && m.face_pitch.units >= 0) {
        m.bob.phase += m.bob.rate;
        if (m.bob.phase.units >= 0) {
            m.gfx_pos.y += m.bob.height * sine(m.bob.phase);
            return;
        }
    }
    m.bob.rate = {};
}

}  // namespace

bool is_near_surface(const State& m) {
    return !m.flags.has(Flag::metal_cap) && under_water(m, 80) - m.pos.y < 400.0F;
}

WaterStep drift_in_water(Mario& m) {
    m.pitch_vel = m.yaw_vel = {};
    m.forward_vel = toward_zero(m.forward_vel, 1);
    m.face_pitch = Angle(toward(m.face_pitch.units, 0, 0x200));
    m.face_roll = Angle(toward(m.face_roll.units, 0, 0x100));
    const Vec3 ahead = along_heading(m.forward_vel, m.face_pitch, m.face_yaw);
    m.vel = {ahead.x, approach(m.vel.y, buoyancy(m), 2.0F, 1.0F), ahead.z};
    return water_step(m, m.world, m.observer);
}

WaterStep paddle(Mario& m, i16 strength) {
    steer_in_water(m);
    propel(m, Float::from_integer(strength) / 10.0F);
    const WaterStep result = water_step(m, m.world, m.observer);
    // Head down, he is drawn higher. Follows update_water_pitch.
    if (const Angle dive = Angle() - m.face_pitch; dive.units > 0) {
        m.gfx_pos.y += 60.0F * sine(dive) * sine(dive);
    }
    return result;
}

void swim(Mario& m, i16 strength) {
    slip_along(m, paddle(m, strength));
    bob(m);
}

}  // namespace lockstep::sm64
