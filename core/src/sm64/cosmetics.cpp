#include "sm64/cosmetics.hpp"

#include <cmath>

#include "sm64/floors.hpp"

namespace lockstep::sm64::cosmetics {
namespace {

/// Speeds and coordinates below this cannot make the costly cases trap, so those are skipped.
bool is_harmless(Float value) {
    return std::abs(value.value()) < 0x1p19F;
}

/// Traps if the two are parallel.
Vec3 unit_cross(const Vec3& a, const Vec3& b) {
    const Vec3 cross{a.y * b.z - b.y * a.z, a.z * b.x - b.z * a.x, a.x * b.y - b.x * a.y};
    const Float scale = 1.0F / (cross.x * cross.x + cross.y * cross.y + cross.z * cross.z).sqrt();
    return {cross.x * scale, cross.y * scale, cross.z * scale};
}

Vec3 floor_sample(const Mario& m, Angle bearing) {
    Vec3 point = moved_along(m.pos, m.face_yaw + bearing, 40);
    const Float height = m.world.find_floor(raised(point, 150)).height;
    if (height - m.pos.y >= -120.0F) {
        point.y = height;
    }
    return point;
}

}  // namespace

void scream_in_long_fall(const State& m) {
    if (!has_trait(m.action, Trait::invulnerable) && m.action != Action::twirling && m.action != Action::flying) {
        static_cast<void>(m.peak_height - m.pos.y);
    }
}

void splash(const State& m) {
    if (m.action_state == 0) {
        static_cast<void>(m.peak_height - m.pos.y);
    }
}

void grunt(const Mario& m) {
    if (m.action_arg == 0 && m.world.variant().release != Release::jp) {
        static_cast<void>(m.forward_vel <= -28.0F);
    }
}

void pitch_sliding_sound(const State& m) {
    (m.forward_vel > 0.0F ? m.forward_vel : -m.forward_vel).truncated();
}

void lean_with_slope(const Mario& m) {
    if (!is_harmless(m.forward_vel)) {
        (Float::from_integer(slope_toward(m, m.face_yaw).units) * m.forward_vel / 40.0F).truncated();
    }
}

void lean_into_turn(const State& m, Angle turn) {
    if (!is_harmless(m.forward_vel)) {
        (Float::from_integer(turn.units) * m.forward_vel / 12.0F).truncated();
        (m.forward_vel * 170.0F).truncated();
    }
}

void tilt_to_floor(const Mario& m) {
    if (is_harmless(m.pos.x) && is_harmless(m.pos.z)) {
        return;
    }
    // Far out in the parallel universes, floats are so coarse that the three samples fall in one line.
    const Vec3 a = floor_sample(m, Angle(0x2AAA));
    const Vec3 b = floor_sample(m, half_turn);
    const Vec3 c = floor_sample(m, Angle(0xD555));
    const Vec3 up = unit_cross(difference(b, a), difference(c, b));
    const Vec3 side = unit_cross(up, {sine(m.face_yaw), 0, cosine(m.face_yaw)});
    unit_cross(side, up);
}

}  // namespace lockstep::sm64::cosmetics
