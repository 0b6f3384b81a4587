// Manic Miner's kind of world: its file, and caverns made up for checks.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "lockstep/manic_miner/world.hpp"
#include "model/game.hpp"

namespace lockstep::games::manic_miner {

namespace core = lockstep::manic_miner;

struct Cavern : core::World {
    std::string name;
    bool terrain_only = true;  ///< It has no guardians or graphics, and its traces leave out their columns.
};

struct TileKind {
    std::string_view name;
    char symbol;  ///< By convention, in a world file's rows.
    core::Tile core::Tiles::*tile;
};

/// In the game's order.
inline constexpr std::array<TileKind, 8> tile_kinds{{
    {"background", '.', &core::Tiles::background},
    {"floor", '=', &core::Tiles::floor},
    {"crumbling", '~', &core::Tiles::crumbling},
    {"wall", '#', &core::Tiles::wall},
    {"conveyor", 'C', &core::Tiles::conveyor},
    {"nasty1", '^', &core::Tiles::nasty1},
    {"nasty2", '*', &core::Tiles::nasty2},
    {"extra", '+', &core::Tiles::extra},
}};

inline constexpr u8 least_air = 36;
inline constexpr u8 most_air = 63;

constexpr std::size_t cell_at(std::size_t x, std::size_t y) {
    return y * core::columns + x;
}

/// Where a cell's top line is in Screen::pixels.
constexpr std::size_t top_of(std::size_t cell) {
    return cell % core::columns * core::lines + cell / core::columns * core::cell_height;
}

World read_cavern(const JsonNode& root);
Json write_cavern(const World& world);
World generate_cavern(Random& random);

}  // namespace lockstep::games::manic_miner
