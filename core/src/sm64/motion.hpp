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

/// Likewise, with one step for rising and one for falling.
inline Float approach(Float value, Float target, Float up, Float down) {
    return value < target ? at_most(value + up, target) : at_least(value - down, target);
}

constexpr i32 approach(i32 value, i32 target, i32 up, i32 down) {
    return std::clamp(target, value - down, value + up);
}

constexpr Angle clamped(Angle angle, i32 lowest, i32 highest) {
    return Angle(std::clamp<i32>(angle.units, lowest, highest));
}

/// A rate of turn in flight or in water. It builds by `gain` a frame, eases off twice as fast, and reverses faster yet.
constexpr Angle steered_rate(Angle rate, Angle wanted, i32 gain) {
    const i32 now = rate.units;
    if (wanted.units > 0) {
        return Angle(now < 0 ? std::min(now + 0x40, gain) : approach(now, wanted.units, gain, 2 * gain));
    }
    if (wanted.units < 0) {
        return Angle(now > 0 ? std::max(now - 0x40, -gain) : approach(now, wanted.units, 2 * gain, gain));
    }
    return Angle(toward(now, 0, 0x40));
}

/// The stick turns him against its own sign.
inline Angle against(Float amount) {
    return Angle() - Angle(amount.truncated());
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

inline Vec3 along_heading(Float distance, Angle pitch, Angle yaw) {
    const Float level = distance * cosine(pitch);
    return {level * sine(yaw), distance * sine(pitch), level * cosine(yaw)};
}

inline Vec3 sum(const Vec3& a, const Vec3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

inline Vec3 difference(const Vec3& a, const Vec3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

inline Vec3 as_floats(Vertex vertex) {
    return {Float::from_integer(vertex.x), Float::from_integer(vertex.y), Float::from_integer(vertex.z)};
}

inline Angle yaw_toward(const Vec3& from, const Vec3& to) {
    return yaw_of(to.z - from.z, to.x - from.x);
}

/// `centre` plus `offset`, which is first turned about the vertical.
inline Vec3 orbited(const Vec3& centre, const Vec3& offset, Angle turn) {
    return {centre.x + offset.x * cosine(turn) + offset.z * sine(turn), centre.y + offset.y,
            centre.z - offset.x * sine(turn) + offset.z * cosine(turn)};
}

inline Vec3 raised(const Vec3& pos, Float height) {
    return {pos.x, pos.y + height, pos.z};
}

/// The direction in which wind, a current or moving sand pushes.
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

inline void keep_forward_vel_from(State& m, Float least) {
    if (m.forward_vel < least) {
        set_forward_vel(m, least);
    }
}

inline void turn_toward(State& m, Angle yaw, i32 step) {
    m.face_yaw = yaw - Angle(toward((yaw - m.face_yaw).units, 0, step));
}

inline void turn_toward_stick(State& m) {
    turn_toward(m, m.intended_yaw, 0x800);
}

/// The height that is `depth` under the water's surface.
inline Float under_water(const State& m, i32 depth) {
    return Float::from_integer(m.water_level - depth);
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

/// Under a shell, water is a floor. There must be a real one.
inline void float_shell(const WorldView& world, Surroundings& around) {
    const Float water = Float::from_integer(world.find_water_level(around.pos.x, around.pos.z));
    if (around.floor.surface != no_surface && around.floor.height < water) {
        around.floor = {water_surface, water};
    }
}

/// A step's result, and the branch that gave it.
template <class Result>
struct Verdict {
    Result result;
    const char* branch;
};

}  // namespace lockstep::sm64
