#pragma once

#include <vector>

#include "lockstep/sm64/world.hpp"

namespace lockstep::sm64 {

/// By roll, pitch and yaw in that order. Follows mtxf_rotate_zxy_and_translate.
struct Rotation {
    Rotation(Angle pitch, Angle yaw, Angle roll);

    Vec3 applied_to(const Vec3& point) const;
    Vec3 undone_on(const Vec3& point) const;

    /// How much each of a point's coordinates adds to this one.
    Vec3 x;
    Vec3 y;
    Vec3 z;
};

/// Where an object's vertices are in the level. Follows transform_object_vertices, and throws Halt where that crashes.
std::vector<Vertex> posed_vertices(const Object& object);

}  // namespace lockstep::sm64
