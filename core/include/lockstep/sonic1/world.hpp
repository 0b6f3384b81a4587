// A level's terrain: a layout of 256 px chunks, made of 16 px cells, each of which names a block, which has a shape.
//
//     World world;                                       // empty, 75 KB
//     world.shapes[1] = Shape::full();
//     world.block_shapes[1] = 1;
//     world.chunks[1][0].fill(1 | cell::solid);          // the top row of cells
//     world.layout[2].fill(1);                           // a floor at y = 512
//
// Each table has room for every index that can name it, so no world is invalid.
#pragma once

#include <array>
#include <optional>

#include "lockstep/sonic1/state.hpp"

namespace lockstep::sonic1 {

/// A block's number, and how it is placed. Block 0 is empty.
using Cell = u16;

namespace cell {
inline constexpr Cell block = 0x07FF;
inline constexpr Cell mirrored_x = 0x0800;   ///< Left to right.
inline constexpr Cell mirrored_y = 0x1000;   ///< Top to bottom.
inline constexpr Cell solid_top = 0x2000;    ///< For the sensors under his feet, whichever way those point.
inline constexpr Cell solid_sides = 0x4000;  ///< For the push, wall, ceiling and headroom sensors.
inline constexpr Cell solid = solid_top | solid_sides;
}  // namespace cell

/// By row, then column.
using Chunk = std::array<std::array<Cell, 16>, 16>;

/// Vertical sensors read only the heights, and horizontal ones only the widths. The two need not agree.
struct Shape {
    /// Any odd angle means this.
    static constexpr Angle no_angle = 255;

    Angle angle = no_angle;
    std::array<i8, 16> heights{};  ///< Of each column: up from the bottom or, if negative, down from the top.
    std::array<i8, 16> widths{};   ///< Of each row: from the right or, if negative, from the left.

    static constexpr Shape full() {
        Shape shape;
        shape.heights.fill(16);
        shape.widths.fill(16);
        return shape;
    }

    bool operator==(const Shape&) const = default;
};

/// The camera's limits, as the game stores them. There is none at the top.
struct Bounds {
    u16 left = 0;         ///< He stays 16 px to the right of this,
    u16 right = 0x7B80;   ///< and at most 360 px to the right of this, or 296 px on a locked screen.
    i16 bottom = 0x7D00;  ///< More than 224 px below this he has fallen out of the level.
    bool screen_locked = false;

    bool operator==(const Bounds&) const = default;
};

/// Whole layout bytes, which are compared with the one at his centre.
struct SpecialChunks {
    static constexpr u8 unused = 127;

    u8 loop = unused;
    u8 loop_air_reset = unused;  ///< A loop that also puts him on the high plane while he is in the air.
    std::array<u8, 2> tunnels{unused, unused};

    bool operator==(const SpecialChunks&) const = default;
};

struct World {
    /// Set in a layout byte, it gives the chunk a second version for the low plane. See `low_plane_chunk`.
    static constexpr u8 two_planes = 0x80;

    Bounds bounds;
    std::optional<i16> water_level;               ///< Without one, `underwater` never changes.
    std::optional<SpecialChunks> special_chunks;  ///< Without them, `low_plane` never changes.

    std::array<std::array<u8, 128>, 8> layout{};  ///< By row, then column. It repeats in both directions.
    std::array<Chunk, 128> chunks{};              ///< Chunk 0 is empty, whatever stands here.
    std::array<u8, 2048> block_shapes{};
    std::array<Shape, 256> shapes{};  ///< Shape 0 is empty, whatever stands here.

    bool operator==(const World&) const = default;
};

/// The other version of a chunk with two planes: the next one, but for one of Star Light's loops.
constexpr int low_plane_chunk(int chunk) {
    return chunk == 40 ? 81 : (chunk + 1) % 128;
}

}  // namespace lockstep::sonic1
