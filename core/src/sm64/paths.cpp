// Where the moving objects of a world are on each frame.
#include <stdexcept>

#include "sm64/motion.hpp"

namespace lockstep::sm64 {
namespace {

Angle turned(Angle start, Angle rate, u32 frames) {
    return start + Angle(as_signed(wrap<u32>(rate.units) * frames));
}

/// Each pose is computed from the first, so that any frame costs the same.
Platform moved_steadily(Pose pose, const Motion& motion, u32 frames) {
    const Float time = static_cast<float>(frames);
    const Vec3& velocity = motion.velocity;
    pose.position = sum(pose.position, {velocity.x * time, velocity.y * time, velocity.z * time});
    pose.pitch = turned(pose.pitch, motion.pitch, frames);
    pose.yaw = turned(pose.yaw, motion.yaw, frames);
    pose.roll = turned(pose.roll, motion.roll, frames);
    return {.pose = pose, .motion = motion};
}

Platform moved_through(const std::vector<Pose>& poses, u32 frames) {
    const Pose& now = poses[frames % poses.size()];
    const Pose& last = poses[(frames + poses.size() - 1) % poses.size()];
    return {.pose = now,
            .motion = {difference(now.position, last.position), now.pitch - last.pitch, now.yaw - last.yaw,
                       now.roll - last.roll}};
}

}  // namespace

Scene World::scene_after(u32 frames) const {
    Environment around = environment();
    std::vector<Object> objects;
    objects.reserve(mesh().objects.size());
    for (const Object& object : mesh().objects) {
        const ObjectId id = object.id != no_object ? object.id : wrap<ObjectId>(objects.size());
        objects.push_back({object.name, object.pose, object.vertices, object.triangles, object.collision_distance, id});
        if (const std::optional<Path>& path = object.path) {
            Platform platform = path->poses.empty() ? moved_steadily(object.pose, path->motion, frames)
                                                    : moved_through(path->poses, frames);
            platform.id = id;
            objects.back().pose = platform.pose;
            around.platforms.push_back(platform);
        }
    }
    try {
        return Scene(*this, std::move(objects)).with_environment(std::move(around));
    } catch (const std::invalid_argument&) {
        halt(Exit::trap, "an object has moved to a pose that cannot be loaded");
    }
}

}  // namespace lockstep::sm64
