#include "lockstep/tutorials/tonypa.hpp"

#include <algorithm>
#include <cstddef>

namespace lockstep::tonypa {
namespace {

constexpr i64 walk_speed = 4;
constexpr i32 launch_speed = -18;
constexpr i64 gravity = 2;
constexpr i64 speed_limit = tile_size;

constexpr i64 tile_of(i64 pixel) {
    return (pixel < 0 ? pixel - (tile_size - 1) : pixel) / tile_size;
}

bool is_free(const World& world, i64 x, i64 y) {
    const auto column = static_cast<std::size_t>(tile_of(x));
    const auto row = static_cast<std::size_t>(tile_of(y));
    return row < world.rows.size() && column < world.rows[row].size() && world.rows[row][column] != solid_tile;
}

/// The pixel at the front of the hero, along one axis, if he moved by `distance`.
constexpr i64 leading_edge(i64 centre, i64 half_size, i64 distance) {
    return centre + distance + (distance < 0 ? -half_size : half_size - 1);
}

/// A blocked move puts him against the edge of the tile that his centre was in before it. In a fast fall that can be
/// a whole tile short of the floor, and he lands in mid-air.
constexpr i32 against_edge(i64 centre, i64 half_size, i64 distance) {
    const i64 tile_start = tile_of(centre) * tile_size;
    return wrap<i32>(distance < 0 ? tile_start + half_size : tile_start + tile_size - half_size);
}

bool can_move_sideways(const State& hero, const World& world, i64 distance) {
    const i64 x = leading_edge(hero.x, hero.half_width, distance);
    return is_free(world, x, i64{hero.y} - hero.half_height) && is_free(world, x, i64{hero.y} + hero.half_height - 1);
}

bool can_move_vertically(const State& hero, const World& world, i64 distance) {
    const i64 y = leading_edge(hero.y, hero.half_height, distance);
    return is_free(world, i64{hero.x} - hero.half_width, y) && is_free(world, i64{hero.x} + hero.half_width - 1, y);
}

/// The floor is looked for only after a free step, so he hangs in the air until he walks.
void walk(State& hero, const World& world, i64 distance) {
    if (!can_move_sideways(hero, world, distance)) {
        hero.x = against_edge(hero.x, hero.half_width, distance);
        return;
    }
    hero.x = wrapping_add(hero.x, distance);
    if (!hero.airborne && can_move_vertically(hero, world, 1)) {
        hero.airborne = true;
        hero.y_speed = 0;
    }
}

/// Gravity comes before the move, so a jump's first step is 16 pixels, not 18.
void fly(State& hero, const World& world) {
    hero.y_speed = wrap<i32>(std::min(hero.y_speed + gravity, speed_limit));
    if (hero.y_speed == 0) {
        return;
    }
    if (can_move_vertically(hero, world, hero.y_speed)) {
        hero.y = wrapping_add(hero.y, hero.y_speed);
        return;
    }
    hero.y = against_edge(hero.y, hero.half_height, hero.y_speed);
    if (hero.y_speed < 0) {
        hero.y_speed = 0;
    } else {
        hero.airborne = false;
    }
}

}  // namespace

State start(i32 half_width, i32 half_height) {
    return {.x = 2 * tile_size + tile_size / 2,
            .y = wrapping_sub(2 * tile_size, half_height),
            .half_width = half_width,
            .half_height = half_height};
}

void step(State& state, const World& world, Buttons buttons) {
    if (buttons.jump && !state.airborne) {
        state.airborne = true;
        state.y_speed = launch_speed;
    }
    if (buttons.right || buttons.left) {
        walk(state, world, buttons.right ? walk_speed : -walk_speed);
    }
    if (state.airborne) {
        fly(state, world);
    }
}

}  // namespace lockstep::tonypa
