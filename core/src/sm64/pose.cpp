#include "sm64/pose.hpp"

namespace lockstep::sm64 {
namespace {

/// How one coordinate in the level follows from a vertex's three.
struct Axis {
    Vec3 weights;
    Float origin;

    i16 coordinate_of(Vertex vertex) const {
        const Float exact = Float::from_integer(vertex.x) * weights.x + Float::from_integer(vertex.y) * weights.y +
                            Float::from_integer(vertex.z) * weights.z + origin;
        return wrap<i16>(exact.truncated());
    }
};

/// Follows mtxf_rotate_zxy_and_translate and obj_apply_scale_to_matrix. The order of the products decides the rounding.
std::array<Axis, 3> axes_of(const Pose& pose) {
    const Float sin_pitch = sine(pose.pitch);
    const Float cos_pitch = cosine(pose.pitch);
    const Float sin_yaw = sine(pose.yaw);
    const Float cos_yaw = cosine(pose.yaw);
    const Float sin_roll = sine(pose.roll);
    const Float cos_roll = cosine(pose.roll);
    const Float tilt_x = sin_pitch * sin_yaw;
    const Float tilt_z = sin_pitch * cos_yaw;
    const auto scaled = [&](Float x, Float y, Float z) {
        return Vec3{x * pose.scale.x, y * pose.scale.y, z * pose.scale.z};
    };
    return {{
        {scaled(cos_yaw * cos_roll + tilt_x * sin_roll, tilt_x * cos_roll - cos_yaw * sin_roll, cos_pitch * sin_yaw),
         pose.position.x},
        {scaled(cos_pitch * sin_roll, cos_pitch * cos_roll, -sin_pitch), pose.position.y},
        {scaled(tilt_z * sin_roll - sin_yaw * cos_roll, sin_yaw * sin_roll + tilt_z * cos_roll, cos_pitch * cos_yaw),
         pose.position.z},
    }};
}

}  // namespace

std::vector<Vertex> posed_vertices(const Object& object) {
    const auto [x, y, z] = axes_of(object.pose);
    std::vector<Vertex> vertices;
    vertices.reserve(object.vertices.size());
    for (const Vertex vertex : object.vertices) {
        vertices.push_back({x.coordinate_of(vertex), y.coordinate_of(vertex), z.coordinate_of(vertex)});
    }
    return vertices;
}

}  // namespace lockstep::sm64
