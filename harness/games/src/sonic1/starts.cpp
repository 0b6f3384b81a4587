#include <algorithm>
#include <array>

#include "sonic1/game.hpp"

namespace lockstep::games::sonic1 {
namespace {

struct Heading {
    int x;
    int y;
};

/// Toward a surface of angle 0, 64, 128 and 192.
constexpr std::array<Heading, 4> headings{{{0, 1}, {-1, 0}, {0, -1}, {1, 0}}};

/// A free pixel, with the surface next to it if one was found.
struct Spot {
    int x;
    int y;
    port::Angle angle;
};

int distance_ahead(const Terrain& terrain, Spot& from, Heading heading, port::Cell solidity) {
    const port::Sensor sensor{wrap<i16>(heading.x < 0 ? from.x ^ 15 : from.x),
                              wrap<i16>(heading.y < 0 ? from.y ^ 15 : from.y), heading.x + heading.y < 0, solidity};
    return (heading.x == 0 ? port::find_floor : port::find_wall)(terrain, sensor, from.angle);
}

Spot anywhere_in_bounds(const Terrain& terrain, Random& random) {
    const int leftmost = terrain.bounds.left + 16;
    const int rightmost = std::max(leftmost, terrain.bounds.right + 295);
    return {random.between(leftmost, rightmost), random.between(0, std::clamp(terrain.bounds.bottom + 200, 0, 2047)),
            0};
}

/// Casts rays from free space until one meets a surface.
Spot find_surface(const Terrain& terrain, Random& random, std::size_t quarter, port::Cell solidity) {
    const Heading heading = headings[quarter];
    for (int ray = 0; ray < 16; ++ray) {
        Spot spot = anywhere_in_bounds(terrain, random);
        for (int cells = 0; cells < 32 && spot.y < terrain.bounds.bottom + 224; ++cells) {
            const int distance = distance_ahead(terrain, spot, heading, solidity);
            if (distance < 0) {
                break;
            }
            const int advance = std::min(distance, 16);
            spot.x += advance * heading.x;
            spot.y += advance * heading.y;
            if (distance < 16) {
                return {spot.x, spot.y, spot.angle % 2 == 0 ? spot.angle : wrap<port::Angle>(64 * quarter)};
            }
        }
    }
    return anywhere_in_bounds(terrain, random);
}

void put_back_from(StateView state, const Spot& spot, std::size_t quarter, Value distance) {
    state["x"] = spot.x - distance * headings[quarter].x;
    state["y"] = spot.y - distance * headings[quarter].y;
}

void choose_size(Random& random, StateView state) {
    const bool curled = (state["rolling"] != 0) != random.one_in(8);
    state["x_radius"] = curled ? 7 : 9;
    state["y_radius"] = curled ? 14 : 19;
}

/// Often next to a figure that the code compares speeds with, or a frame's friction away from there.
Value some_speed(Random& random, Value acceleration) {
    if (random.one_in(16)) {  // About to overflow.
        const Value fast = 0x7FFF - random.between(0, 96);
        return random.pick({-fast, fast});
    }
    if (random.one_in(2)) {
        const Value threshold = random.pick({0x80, 0x280, 0x400, 0x480, 0x600, 0xFC0, 0x1000});
        const Value near = threshold + random.pick<Value>({0, acceleration, acceleration / 2}) + random.between(-1, 1);
        return random.pick({-near, near});
    }
    if (random.one_in(3)) {
        return 0;
    }
    const int fastest = random.pick({0x100, 0x800, 0x1400});
    return random.between(-fastest, fastest);
}

void choose_handling(Random& random, StateView state) {
    constexpr std::array<std::array<Value, 3>, 3> on_land_in_water_in_shoes{
        {{0x600, 12, 128}, {0x300, 6, 64}, {0xC00, 24, 128}}};
    const auto& [top_speed, acceleration, deceleration] = random.pick(on_land_in_water_in_shoes);
    state["top_speed"] = top_speed;
    state["acceleration"] = acceleration;
    if (state.has("deceleration")) {
        state["deceleration"] = deceleration;
    }
}

void move_near_a_limit(const Terrain& terrain, Random& random, StateView state) {
    const port::Bounds& bounds = terrain.bounds;
    const int offset = random.between(-8, 8);
    if (random.one_in(2)) {
        state["x"] = offset + random.pick({bounds.left + 16, bounds.right + (bounds.screen_locked ? 296 : 360)});
    } else {
        state["y"] = offset + terrain.water_level.value_or(wrapping_add(bounds.bottom, 224));
    }
}

}  // namespace

void place_on_floor(const World& world, Random& random, StateView state) {
    const Spot spot = find_surface(world.as<Terrain>(), random, 0, port::cell::solid_top);
    put_back_from(state, spot, 0, state["y_radius"]);
    state["angle"] = spot.angle;
}

void aim_frame(const World& world, Random& random, StateView state) {
    constexpr Value foot_over_nothing = 3;
    const auto& terrain = world.as<Terrain>();
    const std::size_t quarter = random.one_in(2) ? 0 : random.below(headings.size());
    const Spot spot = find_surface(terrain, random, quarter, port::cell::solid_top);
    for (const auto* flag :
         {"facing_left", "in_air", "rolling", "roll_jump", "pushing", "underwater", "jumping", "low_plane"}) {
        state[flag] = random.one_in(3) ? 1 : 0;
    }
    choose_size(random, state);
    choose_handling(random, state);
    put_back_from(state, spot, quarter, state["y_radius"] + (random.one_in(2) ? 0 : random.between(-18, 18)));
    if (random.one_in(8)) {
        move_near_a_limit(terrain, random, state);
    }
    state["angle"] = random.one_in(3) ? 32 * random.between(0, 7) + random.between(-1, 1) : spot.angle;
    for (const auto* speed : {"x_speed", "y_speed", "ground_speed"}) {
        state[speed] = some_speed(random, state["acceleration"]);
    }
    for (const auto* sensor : {"sensor1_angle", "sensor2_angle"}) {
        state[sensor] = random.pick<Value>({spot.angle, foot_over_nothing});
    }
    state["stick_to_convex"] = random.one_in(8) ? 1 : 0;
    state["control_lock"] = random.one_in(4) ? random.between(1, 30) : 0;
    state["shoes_timer"] = random.one_in(4) ? random.between(1, 60) : 0;
}

void aim_jump(const World& world, Random& random, StateView state) {
    const std::size_t overhead = random.below(headings.size());
    const port::Cell solidity = overhead == 0 ? port::cell::solid_top : port::cell::solid_sides;
    const Spot spot = find_surface(world.as<Terrain>(), random, overhead, solidity);
    choose_size(random, state);
    put_back_from(state, spot, overhead, state["y_radius"] + random.between(0, 12));
    state["angle"] = wrap<port::Angle>(64 * static_cast<int>(overhead) + 128 + random.between(-33, 32));
    state["pressed"] |= random.pick({port::button::a, port::button::b, port::button::c});
}

void aim_steering(const World& /*world*/, Random& random, StateView state) {
    choose_handling(random, state);
    const Value near = random.pick({-state["top_speed"], Value{0}, state["top_speed"]});
    state["x_speed"] = near + random.between(-64, 64);
    state["y_speed"] = random.between(-0x480, 0x80);
}

void aim_sensor(const World& world, Random& random, StateView state) {
    const Spot spot = find_surface(world.as<Terrain>(), random, random.below(headings.size()), port::cell::solid_top);
    state["sensor_x"] = spot.x + random.between(-20, 20);
    state["sensor_y"] = spot.y + random.between(-20, 20);
}

void aim_vector(const World& /*world*/, Random& random, StateView state) {
    if (random.one_in(4)) {
        state["y"] = random.pick({-state["x"], state["x"]}) + random.between(-1, 1);
        return;
    }
    const int longest = 1 << random.between(0, 14);
    state["x"] = random.between(-longest, longest);
    state["y"] = random.between(-longest, longest);
}

}  // namespace lockstep::games::sonic1
