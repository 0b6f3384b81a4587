// Surfaces sorted into the game's cell lists. It is no part of the public surface, and may change in any release.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "lockstep/sm64/mesh.hpp"

namespace lockstep::sm64::detail {

struct Index;

/// The game has two: one for the level, and one that all objects share.
struct Partition {
    static constexpr int cells_across = 16;
    static constexpr int cell_size = 1024;
    static constexpr int boundary = cells_across * cell_size / 2;
    static constexpr std::size_t list_count = std::size_t{3} * cells_across * cells_across;

    static constexpr std::size_t list_index(SurfaceKind kind, int cell_x, int cell_z) {
        return as_unsigned((cell_z * cells_across + cell_x) * 3 + static_cast<int>(kind));
    }

    std::span<const SurfaceId> list(SurfaceKind kind, int cell_x, int cell_z) const {
        const std::size_t at = list_index(kind, cell_x, cell_z);
        return {entries.data() + starts[at], entries.data() + starts[at + 1]};
    }

    /// The column must be on the map.
    std::span<const SurfaceId> list_at(SurfaceKind kind, i32 x, i32 z) const {
        return list(kind, (x + boundary) / cell_size, (z + boundary) / cell_size);
    }

    const Surface& surface(SurfaceId id) const { return surfaces[as_unsigned(id - first)]; }

    SurfaceId first = 0;  ///< The id of surfaces[0].
    std::vector<Surface> surfaces;
    std::vector<SurfaceId> entries;  ///< The lists, end to end.
    std::array<u32, list_count + 1> starts{};
    std::shared_ptr<const Index> index;  ///< Null if queries use the lists.
};

}  // namespace lockstep::sm64::detail
