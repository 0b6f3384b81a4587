// The game's tests of a point against one surface.
#pragma once

#include <cmath>

#include "lockstep/sm64/world.hpp"

namespace lockstep::sm64 {

/// Where floors and ceilings are looked up, and the cell for walls is chosen.
struct Column {
    i32 x;
    i32 z;

    bool on_map() const { return std::abs(x) < World::boundary && std::abs(z) < World::boundary; }

    /// Negative outside a floor's edge, and positive outside a ceiling's.
    i32 side_of(const auto& from, const auto& to) const {
        return as_signed(as_unsigned(from.z - z) * as_unsigned(to.x - x) -
                         as_unsigned(from.x - x) * as_unsigned(to.z - z));
    }

    /// Host floats will do: with 16-bit coordinates and |normal.y| > 0.01, nothing can trap or underflow.
    float height_on(const auto& plane) const {
        const Vec3& normal = plane.normal;
        return -(static_cast<float>(x) * normal.x.value() + normal.z.value() * static_cast<float>(z) +
                 plane.origin_offset.value()) /
               normal.y.value();
    }
};

template <SurfaceKind kind>
bool is_within_reach(i32 y, float height) {
    const auto from = static_cast<float>(y);
    return kind == SurfaceKind::floor ? from >= height - height_slack : from <= height + height_slack;
}

inline constexpr float tiny = 0x1p-40F;

/// Only such a number can lead a wall query to a denormal.
inline bool is_tiny(Float value) {
    return std::abs(value.value()) < tiny && value != 0.0F;
}

/// The point of a wall query, computed in Float, or in host floats where those give the same.
template <class Real>
struct WallPoint {
    Real x;
    Real y;
    Real z;

    Real distance_to(const Surface& wall) const {
        const Vec3& normal = wall.normal;
        return real(normal.x) * x + real(normal.y) * y + real(normal.z) * z + real(wall.origin_offset);
    }

    /// Seen along x or along z.
    bool is_outside(const Surface& wall, Vertex from, Vertex to) const {
        const Real across = wall.faces_x ? -z : x;
        const i32 from_across = wall.faces_x ? -from.z : from.x;
        const i32 to_across = wall.faces_x ? -to.z : to.x;
        const Real side =
            (whole(from.y) - y) * whole(to_across - from_across) - (whole(from_across) - across) * whole(to.y - from.y);
        return real(wall.faces_x ? wall.normal.x : wall.normal.z) > 0.0F ? side > 0.0F : side < 0.0F;
    }

    /// For a wall that spans the point's height. The point stays where it is, so the pushes of a list add up.
    void push_from(const Surface& wall, SurfaceId id, Real radius, bool vanish_cap, WallPush& push) const {
        const Real distance = distance_to(wall);
        const auto& [a, b, c] = wall.vertices;
        if (distance < -radius || distance > radius || is_outside(wall, c, a) || is_outside(wall, a, b) ||
            is_outside(wall, b, c)) {
            return;
        }
        if (wall.type == SurfaceType::camera_only || (wall.type == SurfaceType::vanish_cap_wall && vanish_cap)) {
            return;
        }
        push.pos.x += wall.normal.x * (radius - distance);
        push.pos.z += wall.normal.z * (radius - distance);
        if (as_unsigned(push.count) < push.walls.size()) {
            push.walls[as_unsigned(push.count)] = id;
        }
        ++push.count;
    }

private:
    static Real real(Float value) { return value.value(); }
    static Real whole(i32 value) { return static_cast<float>(value); }
};

}  // namespace lockstep::sm64
