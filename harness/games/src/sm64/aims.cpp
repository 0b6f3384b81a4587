#include <algorithm>
#include <array>
#include <cmath>

#include "sm64/game.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::Action;
using port::Surface;
using port::SurfaceKind;
using port::SurfaceType;
using Terrain = port::World;

constexpr Value riding_shell = 0x10000;

constexpr Value swimming_bit = 0x2000;

/// Among them are all that gravity tests for.
constexpr std::array airborne_actions{
    Action::jump,
    Action::double_jump,
    Action::triple_jump,
    Action::freefall,
    Action::long_jump,
    Action::slide_kick,
    Action::lava_boost,
    Action::ground_pound,
    Action::twirling,
    Action::twirling,
    Action::soft_bonk,
    Action::dive,
    Action::shot_from_cannon,
    Action::flying,
    Action::getting_blown,
    Action::fall_after_star_grab,
    Action::bbh_enter_spin,
    Action::metal_water_falling,
};

struct Spot {
    float x;
    float y;
    float z;
};

void set_point(StateView state, const std::array<std::string_view, 3>& names, Spot point) {
    state.set_real(names[0], point.x);
    state.set_real(names[1], point.y);
    state.set_real(names[2], point.z);
}

/// The limit itself, the float on either side of it, or something close.
float around(Random& random, float limit) {
    switch (random.below(6)) {
        case 0: return limit == 0 ? -0.0F : std::nextafter(limit, -INFINITY);
        case 1: return limit == 0 ? 0.0F : std::nextafter(limit, INFINITY);
        case 2: return limit + random.real(-2, 2);
        case 3: return limit + static_cast<float>(random.between(-1, 1));
        default: return limit;
    }
}

/// Half near one of the limits, and half anywhere in a range.
float around_any(Random& random, std::initializer_list<float> limits, float low, float high) {
    return random.one_in(2) ? around(random, random.pick(limits)) : random.real(low, high);
}

/// A random surface for which `wanted` holds, if a few tries find one; -1 in an empty world.
template <class Wanted>
Value pick_surface(const Terrain& terrain, Random& random, Wanted wanted) {
    const auto surfaces = terrain.surfaces();
    if (surfaces.empty()) {
        return port::no_surface;
    }
    std::size_t index = random.below(surfaces.size());
    for (int tries = 0; tries < 200 && !wanted(surfaces[index]); ++tries) {
        index = random.below(surfaces.size());
    }
    return static_cast<Value>(index);
}

Value pick_of_type(const Terrain& terrain, Random& random, SurfaceType type) {
    return pick_surface(terrain, random, [type](const Surface& surface) { return surface.type == type; });
}

const Surface& pick_of_kind(const Terrain& terrain, Random& random, SurfaceKind kind) {
    static constexpr Surface nothing{};
    const Value index = pick_surface(terrain, random, [kind](const Surface& surface) { return surface.kind == kind; });
    return index < 0 ? nothing : terrain.surfaces()[static_cast<std::size_t>(index)];
}

/// Mostly inside; else on an edge or at a corner.
Spot point_on(const Surface& surface, Random& random) {
    std::array weights{random.real(0, 1), random.real(0, 1), random.real(0, 1)};
    while (random.one_in(4)) {
        weights[random.below(3)] = 0;
    }
    const float sum = weights[0] + weights[1] + weights[2];
    const auto mix = [&](i16 port::Vertex::*axis) {
        float total = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            total += static_cast<float>(surface.vertices[i].*axis) * (sum == 0 ? 1.0F / 3 : weights[i] / sum);
        }
        return total;
    };
    using Vertex = port::Vertex;
    return {mix(&Vertex::x), mix(&Vertex::y), mix(&Vertex::z)};
}

/// Now and then: the same place in a repeat of the map, or the map's edge.
Spot perhaps_far(Random& random, Spot point) {
    if (random.one_in(12)) {
        float& axis = *random.pick({&point.x, &point.y, &point.z});
        axis = random.one_in(2) ? axis + 65536 * static_cast<float>(random.between(-2, 2))
                                : around(random, random.pick({-8192.0F, -8191.0F, 8191.0F, 8192.0F}));
    }
    return point;
}

/// Uses the height that the game computes, so that limits measured from it are met exactly.
Spot near_level(const Terrain& terrain, Random& random, SurfaceKind kind, std::initializer_list<float> offsets) {
    Spot point = point_on(pick_of_kind(terrain, random, kind), random);
    const port::Vec3 at{point.x, point.y, point.z};
    const auto hit = kind == SurfaceKind::floor ? terrain.find_floor(at) : terrain.find_ceil(at);
    if (hit.surface != port::no_surface) {
        point.y = hit.height.value();
    }
    point.y = random.one_in(3) ? point.y + random.real(-200, 200) : around(random, point.y + random.pick(offsets));
    return point;
}

Spot beside(const Surface& wall, Random& random, float radius, float offset_y) {
    Spot point = point_on(wall, random);
    const float distance = around_any(random, {radius, -radius, 0}, -radius, radius);
    point.x += wall.normal.x.value() * distance;
    point.z += wall.normal.z.value() * distance;
    if (random.one_in(8)) {
        point.y = around(random, random.one_in(2) ? wall.lower_y : wall.upper_y);
    }
    point.y -= offset_y;
    return point;
}

/// Where a quarter step is to end, and the velocity that takes him there. Sets what he faces and remembers.
std::pair<Spot, Spot> approach(const Terrain& terrain, Random& random, StateView state) {
    Spot velocity{random.real(-60, 60), around_any(random, {0, -75}, -80, 60), random.real(-60, 60)};
    Spot target{};
    const Surface& wall = pick_of_kind(terrain, random, SurfaceKind::wall);
    switch (random.below(5)) {
        case 0: target = near_level(terrain, random, SurfaceKind::floor, {0, 0, -78, 20}); break;
        case 1: target = near_level(terrain, random, SurfaceKind::ceiling, {-160, -160, -100}); break;
        case 2: target = beside(wall, random, 50, random.pick({30.0F, 150.0F})); break;
        default:  // Under a ledge.
            target = beside(wall, random, 50, 0);
            target.y = static_cast<float>(wall.upper_y - 5) - around_any(random, {100, 145, 150}, 20, 160);
            if (random.one_in(4)) {
                velocity.x = velocity.z = 0;
            }
    }
    const int head_on = random.pick({0x5FFF, 0x6000, 0x6001, -0x5FFF, -0x6000, -0x6001, 0x8000});
    state["face_yaw"] = wrap<i16>(random.one_in(2) ? wall.yaw.units - head_on : random.between(0, 0xFFFF));
    state["floor"] = pick_of_type(terrain, random, random.one_in(2) ? SurfaceType::vertical_wind : SurfaceType::plain);
    state["ceil"] = random.one_in(4) ? -1 : pick_of_type(terrain, random, random.pick({SurfaceType::hangable, {}}));
    if (random.one_in(50)) {
        state["floor"] = port::no_surface;
    }
    state["grabs"] = random.between(0, 3);
    state.set_real("floor_height", random.one_in(2) ? around(random, target.y) : target.y + random.real(-300, 50));
    return {perhaps_far(random, target), velocity};
}

/// A triangle without area has no surface on a machine.
Value loaded_surface(const Terrain& terrain, Value any) {
    const auto surfaces = terrain.surfaces();
    if (any < 0 || surfaces.empty()) {
        return port::no_surface;
    }
    const std::size_t index = static_cast<std::size_t>(any) % surfaces.size();
    return surfaces[index].kind == SurfaceKind::dropped ? port::no_surface : static_cast<Value>(index);
}

void aim_action(Random& random, StateView state) {
    state["action"] = static_cast<Value>(random.pick(airborne_actions));
}

/// Puts each at one of the distances that decide its pull, or anywhere within them.
void place_whirlpools(Random& random, Spot mario, StateView state) {
    const std::span<Value> numbers = state.array("whirlpools");
    for (std::size_t first = 0; first < numbers.size(); first += 4) {
        std::array<float, 3> way{random.real(-1500, 1500), random.real(-1500, 1500), random.real(-1500, 1500)};
        if (random.one_in(2)) {
            way = {};
            way[random.below(3)] = around_any(random, {0, 26, -26, 2000, -2000, 4000, -4000}, -4100, 4100);
        }
        numbers[first] = wrap<i16>(std::lround(mario.x + way[0]));
        numbers[first + 1] = wrap<i16>(std::lround(mario.y + way[1]));
        numbers[first + 2] = wrap<i16>(std::lround(mario.z + way[2]));
        numbers[first + 3] = random.one_in(6) ? random.between(-1, 1) : random.between(-30, 30);
    }
    state["whirlpool_count"] = random.pick({0, 0, 1, 2});
    state["wide_whirlpools"] = random.between(0, 1);
}

}  // namespace

void aim_at_gravity(const World& /*world*/, Random& random, StateView state) {
    aim_action(random, state);
    state["flags"] = static_cast<Value>(random.next()) & modelled_flags;
    state["yaw_vel"] = random.one_in(2) ? random.between(1023, 1025) : random.between(-100, 0x1800);
    state.set_real("blown_gravity", random.real(0, 4));
    // Each terminal speed plus the pull that goes with it, and the other limits.
    state.set_real("vel_y", around_any(random, {0, 20, -71, -73, -74, -61.8F, -14.4F, -35.5F, -39.5F}, -80, 70));
}

void aim_at_updraft(const World& world, Random& random, StateView state) {
    aim_action(random, state);
    state["floor"] = pick_of_type(world.as<Terrain>(), random, SurfaceType::vertical_wind);
    const float y = around_any(random, {-4500, -1500, 500}, -4600, 600);
    const float top_speed = y < -1500 ? 50 : 10000 / (y + 1500 + 200);
    state.set_real("y", y);
    state.set_real("vel_y", around_any(random, {top_speed, top_speed - top_speed / 8}, -80, 60));
}

void aim_at_straining(const World& world, Random& random, StateView state) {
    const auto& terrain = world.as<Terrain>();
    aim_action(random, state);
    const Value floor = pick_of_type(terrain, random, random.pick({SurfaceType::horizontal_wind, {}}));
    state["floor"] = floor;
    state.set_real("forward_vel", around_any(random, {0, 0.35F, -0.35F, 32.35F, 48.35F, -16.35F}, -30, 60));
    state.set_real("intended_mag", random.one_in(3) ? 32 : random.real(0, 32));

    // The velocity once the wind has pushed: none, along an axis, at a limit, or any.
    Spot pushed{random.real(-50, 50), 0, random.real(-50, 50)};
    if (random.one_in(2)) {
        pushed.x = random.pick({0.0F, 0.0F, pushed.z, -pushed.z});
        pushed.z = random.pick({0.0F, pushed.z, around(random, 32), around(random, -48)});
    }
    const port::Angle wind(floor < 0 ? 0 : terrain.surfaces()[static_cast<std::size_t>(floor)].force * 256);
    state.set_real("slide_vel_x", pushed.x - (sine(wind) * 1.2F).value());
    state.set_real("slide_vel_z", pushed.z - (cosine(wind) * 1.2F).value());
}

void aim_at_floor(const World& world, Random& random, StateView state) {
    const Spot point = near_level(world.as<Terrain>(), random, SurfaceKind::floor, {0, -78, -78, -79});
    set_point(state, {"x", "y", "z"}, perhaps_far(random, point));
}

void aim_at_ceiling(const World& world, Random& random, StateView state) {
    const Spot point = near_level(world.as<Terrain>(), random, SurfaceKind::ceiling, {0, 78, 78, 79});
    set_point(state, {"x", "y", "z"}, perhaps_far(random, point));
}

void aim_at_wall(const World& world, Random& random, StateView state) {
    const float radius = around_any(random, {5, 24, 50, 200}, 0, 260);
    const float offset_y = random.pick({0.0F, 30.0F, 60.0F, 150.0F, random.real(-100, 200)});
    const Surface& wall = pick_of_kind(world.as<Terrain>(), random, SurfaceKind::wall);
    set_point(state, {"x", "y", "z"}, perhaps_far(random, beside(wall, random, std::min(radius, 200.0F), offset_y)));
    state.set_real("radius", radius);
    state.set_real("offset_y", offset_y);
}

void aim_at_quarter_step(const World& world, Random& random, StateView state) {
    const auto [target, velocity] = approach(world.as<Terrain>(), random, state);
    set_point(state, {"intended_x", "intended_y", "intended_z"}, target);
    set_point(state, {"vel_x", "vel_y", "vel_z"}, velocity);
    set_point(state, {"x", "y", "z"},
              {target.x - velocity.x / 4, target.y - velocity.y / 4, target.z - velocity.z / 4});
}

void aim_at_air_step(const World& world, Random& random, StateView state) {
    aim_at_gravity(world, random, state);
    auto [target, velocity] = approach(world.as<Terrain>(), random, state);
    if (random.one_in(2)) {
        velocity.y = state.real("vel_y");
    }
    if (random.one_in(10)) {  // Off the map he keeps his floor, which lets any height meet the updraft.
        aim_at_updraft(world, random, state);
        velocity.y = state.real("vel_y");
        target = {9000, state.real("y"), 0};
        state.set_real("floor_height", -8000);
    }
    const float part = static_cast<float>(random.pick({1, 1, 2, 3, 4})) / 4;
    set_point(state, {"vel_x", "vel_y", "vel_z"}, velocity);
    set_point(state, {"x", "y", "z"},
              {target.x - velocity.x * part, target.y - velocity.y * part, target.z - velocity.z * part});
}

void aim_at_water_step(const World& world, Random& random, StateView state) {
    const auto& terrain = world.as<Terrain>();
    Spot target{};
    switch (random.below(3)) {
        case 0: target = near_level(terrain, random, SurfaceKind::floor, {0, 0, -78, 20}); break;
        case 1: target = near_level(terrain, random, SurfaceKind::ceiling, {-160, -160, -100}); break;
        default: target = beside(pick_of_kind(terrain, random, SurfaceKind::wall), random, 110, 10);
    }
    target = perhaps_far(random, target);
    Spot velocity{random.real(-30, 30), random.real(-30, 30), random.real(-30, 30)};
    if (random.one_in(4)) {
        velocity = {random.pick({0.0F, -0.0F}), random.pick({0.0F, -0.0F}), random.pick({0.0F, -0.0F})};
    }
    Spot mario{target.x - velocity.x, target.y - velocity.y, target.z - velocity.z};
    if (random.one_in(4)) {  // From whole numbers, a whirlpool can be at just a limit's distance.
        mario = {std::round(mario.x), std::round(mario.y), std::round(mario.z)};
    }
    set_point(state, {"x", "y", "z"}, mario);
    set_point(state, {"vel_x", "vel_y", "vel_z"}, velocity);
    state["water_level"] = wrap<i16>(std::lround(target.y) + 80 + random.pick({-20, -1, 0, 1, 300, 300, 3000, 3000}));
    state["action"] = static_cast<Value>(random.one_in(4) ? Action::water_plunge : Action::breaststroke);
    state["action"] &= random.one_in(4) ? ~swimming_bit : ~Value{0};
    state["floor"] = pick_of_type(terrain, random, random.pick({SurfaceType::flowing_water, {}}));
    place_whirlpools(random, mario, state);
}

void aim_at_platform(const World& /*world*/, Random& random, StateView state) {
    const Spot origin{random.real(-8000, 8000), random.real(-8000, 8000), random.real(-8000, 8000)};
    const float size = random.pick({0.0F, 500.0F, 500.0F, 500.0F, 200'000.0F});  // The last is a parallel universe.
    set_point(state, {"platform_x", "platform_y", "platform_z"}, origin);
    set_point(
        state, {"x", "y", "z"},
        {origin.x + size * random.real(-1, 1), origin.y + random.real(0, 200), origin.z + size * random.real(-1, 1)});
    for (const std::string_view speed : {"platform_vel_x", "platform_vel_z"}) {
        state.set_real(speed, random.one_in(2) ? 0 : random.real(-40, 40));
    }
    for (const std::string angle : {"platform_pitch", "platform_yaw", "platform_roll"}) {
        state[angle] = random.one_in(2) ? 0x4000 * random.between(-2, 1) : random.between(-0x8000, 0x7FFF);
        state[angle + "_vel"] = random.one_in(2) ? 0 : random.between(-0x400, 0x400);
    }
}

void keep_swimmable(const World& world, StateView state) {
    constexpr int speed_classes = 4;
    keep_callable(world, state);
    if (state["floor"] != port::no_surface) {
        const Surface& floor = world.as<Terrain>().surface(wrap<port::SurfaceId>(state["floor"]));
        if (floor.type == SurfaceType::flowing_water && wrap<u16>(floor.force) >> 8U >= speed_classes) {
            state["action"] &= ~swimming_bit;
        }
    }
}

void keep_callable(const World& world, StateView state) {
    for (const std::string_view name : surface_fields) {
        if (state.has(name)) {
            state[name] = loaded_surface(world.as<Terrain>(), state[name]);
        }
    }
    if (state.has("walls")) {
        std::ranges::fill(state.array("walls"), port::no_surface);
    }
    if (state.has("flags")) {
        state["flags"] &= modelled_flags;
    }
    if (state.has("action")) {
        state["action"] &= ~riding_shell;
    }
}

}  // namespace lockstep::games::sm64
