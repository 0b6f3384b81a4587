#include "sm64/air_control.hpp"

#include "sm64/motion.hpp"

namespace lockstep::sm64 {
namespace {

/// The stick, relative to the way he faces.
struct Strain {
    Float strength;
    Float forward;
    Float sideways;
};

Strain strain_of(const State& m) {
    const Angle offset = m.intended_yaw - m.face_yaw;
    return {m.intended_mag / 32.0F, cosine(offset), sine(offset)};
}

/// Over horizontal wind the stick does nothing. Follows check_horizontal_wind.
bool carried_by_wind(State& m, const WorldView& world) {
    const Surface& floor = world.surface(m.floor);
    if (floor.type != SurfaceType::horizontal_wind) {
        return false;
    }
    set_slide_vel(m, m.slide_vel_x + 1.2F * sine(push_yaw(floor)), m.slide_vel_z + 1.2F * cosine(push_yaw(floor)));
    const Float speed = length(m.slide_vel_x, m.slide_vel_z);
    if (speed > 48.0F) {
        set_slide_vel(m, m.slide_vel_x * 48.0F / speed, m.slide_vel_z * 48.0F / speed);
    }
    m.slide_yaw = yaw_of(m.slide_vel_z, m.slide_vel_x);
    m.forward_vel = at_most(speed, 32.0F) * cosine(m.face_yaw - m.slide_yaw);
    return true;
}

/// This takes less than full strain adds, so forward speed in the air has no cap.
void drag_excess_speed(State& m) {
    if (m.forward_vel > (m.action == Action::long_jump ? 48.0F : 32.0F)) {
        m.forward_vel -= 1.0F;
    }
    if (m.forward_vel < -16.0F) {
        m.forward_vel += 2.0F;
    }
}

}  // namespace

void update_air_without_turn(State& m, const WorldView& world) {
    if (carried_by_wind(m, world)) {
        return;
    }
    Float drift = 0.0F;
    m.forward_vel = toward_zero(m.forward_vel, air_drag);
    if (m.input.has(Sense::stick_tilted)) {
        const Strain strain = strain_of(m);
        m.forward_vel += strain.strength * strain.forward * 1.5F;
        drift = strain.strength * strain.sideways * 10.0F;
    }
    drag_excess_speed(m);
    const Angle side = m.face_yaw + quarter_turn;
    set_slide_vel(m, m.forward_vel * sine(m.face_yaw) + drift * sine(side),
                  m.forward_vel * cosine(m.face_yaw) + drift * cosine(side));
}

void update_air_with_turn(State& m, const WorldView& world) {
    if (carried_by_wind(m, world)) {
        return;
    }
    m.forward_vel = toward_zero(m.forward_vel, air_drag);
    if (m.input.has(Sense::stick_tilted)) {
        const Strain strain = strain_of(m);
        m.forward_vel += 1.5F * strain.forward * strain.strength;
        m.face_yaw = turned_by(m.face_yaw, 512.0F * strain.sideways * strain.strength);
    }
    drag_excess_speed(m);
    set_forward_vel(m, m.forward_vel);
}

void steer_freely(State& m) {
    if (m.input.has(Sense::stick_tilted)) {
        const Strain strain = strain_of(m);
        m.forward_vel += strain.forward * strain.strength;
        m.face_yaw = turned_by(m.face_yaw, strain.sideways * strain.strength * 1024.0F);
        if (m.forward_vel < 0.0F) {
            m.face_yaw += half_turn;
            m.forward_vel = -m.forward_vel;
        }
        if (m.forward_vel > 32.0F) {
            m.forward_vel -= 2.0F;
        }
    }
    set_forward_vel(m, m.forward_vel);
}

}  // namespace lockstep::sm64
