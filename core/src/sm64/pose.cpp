#include "sm64/pose.hpp"

#include "sm64/motion.hpp"

namespace lockstep::sm64 {
namespace {

Float dot(const Vec3& a, const Vec3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

i16 coordinate_of(Vertex vertex, const Vec3& weights, Float origin) {
    return wrap<i16>((dot(as_floats(vertex), weights) + origin).truncated());
}

Vec3 scaled(const Vec3& a, const Vec3& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}

}  // namespace

// The order of the products decides the rounding.
Rotation::Rotation(Angle pitch, Angle yaw, Angle roll) {
    const Float sin_pitch = sine(pitch);
    const Float cos_pitch = cosine(pitch);
    const Float sin_yaw = sine(yaw);
    const Float cos_yaw = cosine(yaw);
    const Float sin_roll = sine(roll);
    const Float cos_roll = cosine(roll);
    const Float tilt_x = sin_pitch * sin_yaw;
    const Float tilt_z = sin_pitch * cos_yaw;
    x = {cos_yaw * cos_roll + tilt_x * sin_roll, tilt_x * cos_roll - cos_yaw * sin_roll, cos_pitch * sin_yaw};
    y = {cos_pitch * sin_roll, cos_pitch * cos_roll, -sin_pitch};
    z = {tilt_z * sin_roll - sin_yaw * cos_roll, sin_yaw * sin_roll + tilt_z * cos_roll, cos_pitch * cos_yaw};
}

Vec3 Rotation::applied_to(const Vec3& point) const {
    return {dot(x, point), dot(y, point), dot(z, point)};
}

Vec3 Rotation::undone_on(const Vec3& point) const {
    return {dot({x.x, y.x, z.x}, point), dot({x.y, y.y, z.y}, point), dot({x.z, y.z, z.z}, point)};
}

std::vector<Vertex> posed_vertices(const Object& object) {
    const Pose& pose = object.pose;
    const Rotation rotation(pose.pitch, pose.yaw, pose.roll);
    const Vec3 x = scaled(rotation.x, pose.scale);
    const Vec3 y = scaled(rotation.y, pose.scale);
    const Vec3 z = scaled(rotation.z, pose.scale);
    std::vector<Vertex> vertices;
    vertices.reserve(object.vertices.size());
    for (const Vertex vertex : object.vertices) {
        vertices.push_back({coordinate_of(vertex, x, pose.position.x), coordinate_of(vertex, y, pose.position.y),
                            coordinate_of(vertex, z, pose.position.z)});
    }
    return vertices;
}

}  // namespace lockstep::sm64
