// Moving through water for one frame.
#include <array>

#include "lockstep/sm64/routines.hpp"
#include "sm64/motion.hpp"
#include "sm64/traits.hpp"

namespace lockstep::sm64 {
namespace {

Float current_speed(const Surface& floor) {
    constexpr std::array<float, 4> speeds{28, 12, 8, 4};
    const std::size_t speed_class = as_unsigned(floor.force) >> 8U;
    if (speed_class >= speeds.size()) {
        halt(Exit::out_of_scope, "a current has a speed class above 3, so the game reads past its table");
    }
    return speeds[speed_class];
}

/// It pulls to one side of its centre, and more so the nearer he is.
Vec3 pull_of(const Whirlpool& whirlpool, const Vec3& pos, bool wide) {
    const Vec3 inward = difference(as_floats(whirlpool.position), pos);
    const Float level = length(inward.x, inward.z);
    const Float distance = length(level, inward.y);
    const Angle swirl((8192000.0F / (distance + 1000.0F)).truncated());
    const bool is_jet = whirlpool.strength < 0;
    const Float reach = wide && !is_jet ? 4000.0F : 2000.0F;
    Float strength = 0;
    if ((is_jet || distance >= 26.0F) && distance < reach) {
        strength = Float::from_integer(whirlpool.strength) * (1.0F - distance / reach);
    }
    return along_heading(strength, yaw_of(level, inward.y), yaw_of(inward.z, inward.x) - swirl);
}

/// Follows apply_water_current.
Vec3 with_currents(const State& m, const WorldView& world) {
    Vec3 step = m.vel;
    if (const Surface& floor = world.surface(m.floor); floor.type == SurfaceType::flowing_water) {
        step = moved_along(step, push_yaw(floor), current_speed(floor));
    }
    for (const Whirlpool& whirlpool : world.environment().whirlpools) {
        step = sum(step, pull_of(whirlpool, m.pos, world.environment().wide_whirlpools));
    }
    return step;
}

/// Follows perform_water_full_step.
Verdict<WaterStep> move_into(State& m, const Surroundings& around) {
    if (around.floor.surface == no_surface) {
        return {WaterStep::cancelled, "out of bounds"};
    }
    const bool under_floor = around.pos.y < around.floor.height;
    const bool fits = !under_floor && around.ceil.height - around.pos.y >= mario_height;
    if (!fits && around.ceil.height - around.floor.height < mario_height) {
        return {WaterStep::cancelled, "no room between the floor and the ceiling"};
    }
    m.pos = around.pos;
    set_floor(m, around.floor);
    if (under_floor) {
        m.pos.y = around.floor.height;
        return {WaterStep::hit_floor, "hit the floor"};
    }
    if (!fits) {
        m.pos.y = around.ceil.height - mario_height;  // From any height above it: the water downwarp.
        return {WaterStep::hit_ceiling, "hit a ceiling"};
    }
    if (around.lower_wall != no_surface) {
        return {WaterStep::hit_wall, "hit a wall"};
    }
    return {WaterStep::none, "moved freely"};
}

}  // namespace

WaterStep water_step(State& m, const WorldView& world, Observer* observer) {
    const Vec3 step = has_trait(m.action, Trait::swimming) ? with_currents(m, world) : m.vel;
    if (observer != nullptr && step != m.vel) {
        observer->influenced(Influence::current, m);
    }
    Vec3 intended = sum(m.pos, step);
    if (intended.y > under_water(m, 80)) {
        intended.y = under_water(m, 80);
        m.vel.y = 0;
    }
    Surroundings around{.pos = intended, .upper_wall = no_surface};
    around.lower_wall = push_out_of_walls(m, world, around.pos, {10, 110});
    find_floor_and_ceiling(world, around);
    const Verdict<WaterStep> verdict = move_into(m, around);
    m.gfx_pos = m.pos;
    if (observer != nullptr) {
        observer->stepped({StepKind::water, 0, intended, around, m.pos, verdict.branch});
    }
    return verdict.result;
}

}  // namespace lockstep::sm64
