#include "sm64/displacement.hpp"

#include <bit>

#include "sm64/pose.hpp"

namespace lockstep::sm64 {
namespace {

/// The push is measured from where objects take him to be, and added to where he is. Follows cur_obj_push_mario_away.
void apply_pushes(Mario& m, const Vec3& body, Push::When when) {
    for (const Push& push : m.world.environment().pushes) {
        if (push.when != when) {
            continue;
        }
        const Vec3 out = difference(body, push.position);
        if (out.y >= push.reach || -out.y >= push.reach) {
            continue;
        }
        if (const Float distance = length(out.x, out.z); distance < push.radius) {
            const Float share = (push.radius - distance) / push.radius;
            m.pos.x += share * out.x;
            m.pos.z += share * out.z;
            m.influenced(Influence::push);
        }
    }
}

/// Follows update_mario_platform.
ObjectId platform_under(const WorldView& world, const Vec3& body) {
    const SurfaceHit floor = world.find_floor(body);
    const Float gap = body.y - floor.height;
    return gap < 4.0F && gap > -4.0F ? world.owner_of(floor.surface) : no_object;
}

bool has_same_bits(const Vec3& a, const Vec3& b) {
    using Words = std::array<u32, 3>;
    return std::bit_cast<Words>(a) == std::bit_cast<Words>(b);
}

}  // namespace

void displace(State& m, const Platform& platform) {
    const auto& [velocity, pitch, yaw, roll] = platform.motion;
    m.pos.x += velocity.x;
    m.pos.z += velocity.z;
    if (pitch == Angle() && yaw == Angle() && roll == Angle()) {
        return;
    }
    const Pose& pose = platform.pose;
    const Rotation before(pose.pitch - pitch, pose.yaw - yaw, pose.roll - roll);
    const Rotation after(pose.pitch, pose.yaw, pose.roll);
    m.pos = sum(pose.position, after.applied_to(before.undone_on(difference(m.pos, pose.position))));
    m.face_yaw += yaw;
}

bool takes_instant_warp(Mario& m) {
    // His floor is the last scene's, which this one may lack.
    const std::size_t in_level = m.world.partition(Owner::level).surfaces.size();
    if (as_unsigned(m.floor) >= in_level && m.world.object_of(m.floor) == nullptr) {
        return false;
    }
    const std::vector<InstantWarp>& warps = m.world.environment().instant_warps;
    const auto warp = std::ranges::find(warps, m.floor_surface().type, &InstantWarp::floor);
    if (warp == warps.end()) {
        return false;
    }
    if (warp->leaves_area) {
        halt(Exit::out_of_scope, "an instant warp leads to another area");
    }
    m.pos = sum(m.pos, as_floats(warp->displacement));
    m.shoved = false;
    return m.influenced(Influence::instant_warp);
}

void move_with_objects(Mario& m) {
    const Vec3 body = body_of(m);
    apply_pushes(m, body, Push::When::before_platform);
    const std::vector<Platform>& platforms = m.world.environment().platforms;
    if (m.platform != no_object) {
        static constexpr Platform still;  // Adding its nothing turns -0 into 0.
        const auto found = std::ranges::find(platforms, m.platform, &Platform::id);
        const Platform& platform = found != platforms.end() ? *found : still;
        const Vec3 before = m.pos;
        displace(m, platform);
        m.influenced(Influence::platform, !has_same_bits(before, m.pos) || platform.motion.yaw != Angle());
    }
    apply_pushes(m, body, Push::When::before_update);
}

void settle_among_objects(Mario& m) {
    const Vec3 body = m.pos;
    apply_pushes(m, body, Push::When::after_update);
    if (!has_same_bits(body, m.pos)) {
        m.shoved = true;
        m.unshoved_pos = body;
    }
    m.platform = platform_under(m.world, body);
}

void enter_painting(Mario& m) {
    if (m.floor == no_surface || has_trait(m.action, Trait::intangible)) {
        return;
    }
    const SurfaceType type = m.floor_surface().type;
    if (std::ranges::count(m.world.environment().paintings, type) != 0 &&
        (type < SurfaceType::first_pool || m.pos.y - m.floor_height < 80.0F)) {
        m.influenced(Influence::painting);
        enter(m, Action::disappeared, "entered a painting");
        m.drawn = false;
    }
}

}  // namespace lockstep::sm64
