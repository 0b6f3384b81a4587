// How core's Willy and his caverns appear to the harness.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "core_game.hpp"
#include "lockstep/manic_miner/routines.hpp"
#include "lockstep/manic_miner/step.hpp"

namespace lockstep::games::manic_miner {

namespace port = lockstep::manic_miner;

struct Cavern : port::World {
    std::string name;
    bool terrain_only = true;  ///< It has no guardians or graphics, and its traces leave out their columns.
};

using Description = CoreGame<port::State, Cavern>;

struct TileKind {
    std::string_view name;
    char symbol;  ///< By convention, in a world file's rows.
    port::Tile port::Tiles::*tile;
};

/// In the game's order.
inline constexpr std::array<TileKind, 8> tile_kinds{{
    {"background", '.', &port::Tiles::background},
    {"floor", '=', &port::Tiles::floor},
    {"crumbling", '~', &port::Tiles::crumbling},
    {"wall", '#', &port::Tiles::wall},
    {"conveyor", 'C', &port::Tiles::conveyor},
    {"nasty1", '^', &port::Tiles::nasty1},
    {"nasty2", '*', &port::Tiles::nasty2},
    {"extra", '+', &port::Tiles::extra},
}};

inline constexpr u8 least_air = 36;
inline constexpr u8 most_air = 63;

constexpr std::size_t cell_at(std::size_t x, std::size_t y) {
    return y * port::columns + x;
}

/// Where a cell's top line is in Screen::pixels.
constexpr std::size_t top_of(std::size_t cell) {
    return cell % port::columns * port::lines + cell / port::columns * port::cell_height;
}

inline constexpr std::string_view death_exit = "death";
inline constexpr std::string_view portal_exit = "portal";

constexpr std::string_view exit_for(port::Outcome outcome) {
    switch (outcome) {
        case port::Outcome::alive: return exits::returned;
        case port::Outcome::dead: return death_exit;
        default: return portal_exit;
    }
}

constexpr port::Buttons buttons_of(const Input& input) {
    return {input.holds(0), input.holds(1), input.holds(2)};
}

// The fields that are made from the lasting screen.

/// The field `pixels`: two words a cell, four lines a word, with the top line in the high byte.
inline constexpr std::size_t pixel_words = 2 * port::cell_count;
using PackedPixels = std::array<u32, pixel_words>;

PackedPixels pack_pixels(const port::Screen& screen);
void unpack_pixels(const PackedPixels& packed, port::Screen& screen);

/// A screen from and to the values of the fields `attributes` and `pixels`.
port::Screen screen_of(std::span<const Value> attributes, std::span<const Value> pixels);
void put_screen(const port::Screen& screen, std::span<Value> attributes, std::span<Value> pixels);

/// The blank lines at the top of a cell.
std::size_t lines_sunk(const port::Screen& screen, std::size_t cell);

/// Checksums that let a trace show a change to any cell.
u32 crumble_sum(const port::Screen& screen, const Cavern& cavern);
u32 attr_sum(const port::Screen& screen, const Cavern& cavern);

}  // namespace lockstep::games::manic_miner
