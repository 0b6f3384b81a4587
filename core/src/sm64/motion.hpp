// Small steps of arithmetic and collision that many actions share.
#pragma once

#include <algorithm>
#include <utility>

#include "lockstep/sm64/observer.hpp"
#include "lockstep/sm64/state.hpp"
#include "lockstep/sm64/world.hpp"
#include "sm64/index/survey.hpp"

namespace lockstep::sm64 {

inline constexpr float mario_height = 160;

/// A gap under his feet larger than this puts him in the air.
inline constexpr float max_step_down = 100;

inline Float at_most(Float value, Float limit) {
    return value > limit ? limit : value;
}

inline Float at_least(Float value, Float limit) {
    return value < limit ? limit : value;
}

/// Follows approach_f32.
inline Float toward_zero(Float value, Float step) {
    return value < 0.0F ? at_most(value + step, 0.0F) : at_least(value - step, 0.0F);
}

/// Follows approach_s32.
constexpr i32 toward(i32 value, i32 target, i32 step) {
    return std::clamp(target, value - step, value + step);
}

inline Float length(Float x, Float z) {
    return (x * x + z * z).sqrt();
}

/// Less than a quarter turn apart.
constexpr bool roughly_aligned(Angle a, Angle b) {
    return (a - b).magnitude() < quarter_turn.units;
}

/// The sum is formed as a float, then truncated.
inline Angle turned_by(Angle angle, Float amount) {
    return Angle((Float::from_integer(angle.units) + amount).truncated());
}

inline Vec3 moved_along(const Vec3& pos, Angle yaw, Float distance) {
    return {pos.x + distance * sine(yaw), pos.y, pos.z + distance * cosine(yaw)};
}

inline Vec3 raised(const Vec3& pos, Float height) {
    return {pos.x, pos.y + height, pos.z};
}

/// The direction in which wind or moving sand pushes.
constexpr Angle push_yaw(const Surface& floor) {
    return Angle(floor.force * 256);
}

inline void set_slide_vel(State& m, Float x, Float z) {
    m.vel.x = m.slide_vel_x = x;
    m.vel.z = m.slide_vel_z = z;
}

/// Follows mario_set_forward_vel.
inline void set_forward_vel(State& m, Float speed) {
    m.forward_vel = speed;
    set_slide_vel(m, speed * sine(m.face_yaw), speed * cosine(m.face_yaw));
}

inline void turn_toward_stick(State& m) {
    m.face_yaw = m.intended_yaw - Angle(toward((m.intended_yaw - m.face_yaw).units, 0, 0x800));
}

inline void stop_rising(State& m) {
    m.vel.y = at_most(m.vel.y, 0.0F);
}

inline void set_floor(State& m, SurfaceHit floor) {
    m.floor = floor.surface;
    m.floor_height = floor.height;
}

inline constexpr WallProbe at_knees{30, 24};
inline constexpr WallProbe at_waist{60, 50};

/// Moves `pos`, and returns the wall that counts. Follows resolve_and_return_wall_collisions.
inline SurfaceId push_out_of_walls(const State& m, const WorldView& world, Vec3& pos, WallProbe probe) {
    const WallPush push = world.find_wall_collisions(pos, probe.height, probe.radius, m.flags.has(Flag::vanish_cap));
    pos = push.pos;
    return push.last_remembered();
}

/// The search starts from the floor, not from Mario. Follows vec3f_find_ceil.
inline SurfaceHit ceiling_over(const WorldView& world, const Vec3& pos, Float floor_height) {
    return world.find_ceil({pos.x, floor_height + ceiling_search_height, pos.z});
}

inline void find_floor_and_ceiling(const WorldView& world, Surroundings& around) {
    around.floor = world.find_floor(around.pos);
    around.ceil = ceiling_over(world, around.pos, around.floor.height);
}

/// Walls push twice, and then the floor and the ceiling are looked up.
[[gnu::always_inline]] inline Surroundings survey(const State& m, const WorldView& world, const Vec3& pos,
                                                  const Probes& probes) {
    Surroundings around{{pos.x, pos.y, pos.z}};  // A wider copy would have to wait for the three stores.
    if (!detail::survey_by_index(world, around, probes, m.flags.has(Flag::vanish_cap))) {
        around.lower_wall = push_out_of_walls(m, world, around.pos, probes[0]);
        around.upper_wall = push_out_of_walls(m, world, around.pos, probes[1]);
        find_floor_and_ceiling(world, around);
    }
    if (probes[0].height > probes[1].height) {
        std::swap(around.lower_wall, around.upper_wall);
    }
    return around;
}

/// A step's result, and the branch that gave it.
template <class Result>
struct Verdict {
    Result result;
    const char* branch;
};

}  // namespace lockstep::sm64
