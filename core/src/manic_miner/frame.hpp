// The parts of the main loop, and what they share.
#pragma once

#include "lockstep/manic_miner/routines.hpp"
#include "manic_miner/canvas.hpp"

namespace lockstep::manic_miner {

struct Frame {
    State& state;
    const World& world;
    Canvas canvas;
};

constexpr Cell cell_of(const Willy& willy) {
    return willy.cell_y * columns + willy.cell_x;
}

constexpr bool is_on_cell_boundary(const Willy& willy) {
    return willy.y % cell_height == 0;
}

constexpr bool is_nasty(const Tiles& tiles, u8 attribute) {
    return attribute == tiles.nasty1.attribute || attribute == tiles.nasty2.attribute;
}

/// Where a horizontal guardian turns, as the low byte of the cell's address.
constexpr u8 left_end(const HorizontalGuardian& guardian) {
    return wrap<u8>(cell_at(guardian.min_x, guardian.min_y.value_or(guardian.start.y)));
}

constexpr u8 right_end(const HorizontalGuardian& guardian) {
    return wrap<u8>(cell_at(guardian.max_x, guardian.max_y.value_or(guardian.start.y)));
}

/// Follows 36103.
constexpr Exit kill(Willy& willy) {
    willy.airborne = airborne::killed;
    return Exit::death;
}

/// An item is worth this much, and so is each frame of the Kong Beast's fall. Six digits are kept. Follows 37118.
constexpr void score_a_hundred(State& state) {
    state.score = wrapping_add(state.score, 100) % 1'000'000;
}

/// Ticks the clock, and says whether any air is left. Follows 35388.
constexpr bool breathe(State& state) {
    constexpr u8 no_air = 36;
    state.clock = wrapping_sub(state.clock, 4);
    if (state.clock != 252) {
        return true;
    }
    if (state.air == no_air) {
        return false;
    }
    state.air = wrapping_sub(state.air, 1);
    return true;
}

/// Colours the 2 x 3 cells of anything that moves vertically, on the background's paper. Follows 36447.
void colour_tall_sprite(Frame& frame, std::size_t column, std::size_t top, u8 attribute);

void move_horizontal_guardians(State& state, const World& world);
Exit draw_horizontal_guardians(Frame& frame);
Exit run_vertical_guardians(Frame& frame);
Exit run_skylabs(Frame& frame);
Exit run_eugene(Frame& frame);
Exit run_kong_beast(Frame& frame);
Exit run_light_beam(Frame& frame);

/// The pixels that a cell with this attribute starts with.
CellPixels pixels_for(const World& world, u8 attribute);

}  // namespace lockstep::manic_miner
