// A finer grid than the game's, whose lists are the game's without the surfaces that cannot match. It is no part of the
// public surface, and may change in any release. docs/games/sm64-index.md says why its answers are the same.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "lockstep/sm64/world.hpp"

namespace lockstep::sm64::detail {

inline constexpr int tile_shift = 6;
inline constexpr int tile_size = 1 << tile_shift;
inline constexpr int tiles_across = 2 * World::boundary / tile_size;

/// The column must be on the map.
constexpr std::size_t tile_of(i32 x, i32 z) {
    return (as_unsigned(z + World::boundary) >> tile_shift) * tiles_across +
           (as_unsigned(x + World::boundary) >> tile_shift);
}

/// Lists of entries, end to end. The first is empty, and tiles with the same list often share it.
template <class Entry>
struct Grid {
    std::vector<i32> starts;  ///< By tile.
    std::vector<Entry> entries;
};

/// All that a floor or ceiling query reads of a surface, in half a cache line.
struct alignas(32) Plane {
    struct Corner {
        i16 x;
        i16 z;
    };

    std::array<Corner, 3> corners;
    i32 intangible;  ///< 1 for such a floor.
    Vec3 normal;
    Float origin_offset;
};

/// A floor or ceiling in a word: the least depth from which it can be found, in sixteens, above its id. A point's depth
/// is its y for floors and ~y for ceilings, so that one comparison with `key_of(depth)` passes over either.
namespace candidate {
inline constexpr int id_bits = 20;
inline constexpr i32 id_mask = (1 << id_bits) - 1;
inline constexpr int depth_shift = 4;

constexpr i32 key_of(i16 depth) {
    return shift_right(i32{depth}, depth_shift) * (1 << id_bits) | id_mask;
}

/// Ends every list, and is never passed over.
inline constexpr i32 end = key_of(-0x8000);

static_assert(World::max_triangles <= id_mask);
}  // namespace candidate

/// A wall in floats, as its query reads it. Its outline is mirrored, if need be, so that outside an edge is positive.
struct Wall {
    /// Of three edges, with a fourth that is always 0 to fill a vector.
    using Edges = std::array<float, 4>;

    float normal_x;
    float normal_y;
    float normal_z;
    float origin_offset;
    float lower_y;
    float upper_y;
    float across_x;  ///< One of these two is 1 or -1, and the other 0.
    float across_z;
    Edges from_across;
    Edges from_y;
    Edges run;
    Edges rise;
    SurfaceId id;
    bool lets_vanish_cap_through;
};

/// A list of walls starts with the bands of height that they occupy, in place of a first entry.
struct WallEntry {
    i16 lower_y;
    i16 upper_y;
    i32 wall;  ///< In Index::walls. -1 ends a list, and spans every height.

    bool operator==(const WallEntry&) const = default;
};

inline constexpr int band_shift = 7;

/// There are 64, and then they repeat.
constexpr u64 band_of(i32 y) {
    return u64{1} << (as_unsigned(y) >> band_shift) % 64;
}

/// The largest that Mario uses. A query with a larger one goes to the cell lists.
inline constexpr float max_wall_radius = 50;

/// Of one partition. A floor or ceiling goes by its place among the partition's surfaces, which in the level is its id.
struct Index {
    explicit Index(const Partition& partition);

    std::vector<Plane> planes;  ///< By surface.
    std::vector<Wall> walls;
    Grid<i32> floor_grid;
    Grid<i32> ceiling_grid;
    Grid<WallEntry> wall_grid;
};

/// How the first matches of the level and of the objects make one answer.
template <SurfaceKind kind>
struct Preference {
    static constexpr bool is_floor = kind == SurfaceKind::floor;
    static constexpr SurfaceHit none{no_surface, is_floor ? no_floor_height : no_ceil_height};

    static bool is_nearer(SurfaceHit a, SurfaceHit b) {
        return is_floor ? a.height.value() > b.height.value() : a.height.value() < b.height.value();
    }

    /// Whether a match of the level's is the answer unless an object's is nearer. If not, ask the cell lists.
    static bool is_final(const Index& index, SurfaceHit hit) {
        return hit.surface == no_surface ||
               (!is_nearer(none, hit) && (!is_floor || index.planes[as_unsigned(hit.surface)].intangible == 0));
    }

    static const Grid<i32>& grid_of(const Index& index) { return is_floor ? index.floor_grid : index.ceiling_grid; }
};

}  // namespace lockstep::sm64::detail
