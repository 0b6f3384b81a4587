// Floors and ceilings as geometry, for deciding where a scan need not look.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "sm64/scan/cells.hpp"
#include "sm64/scan/geometry.hpp"

namespace lockstep::scan {

/// More than the rounding of any sum or difference of plain heights.
inline constexpr double height_rounding = 0.01;

/// A floor or ceiling within one cell.
struct Facet {
    sm64::SurfaceId id;
    const sm64::Surface* surface;
    sm64::Owner owner;
    const sm64::Object* object;  ///< Null for the level.
    Area cell;
    std::array<Linear, 3> edges;  ///< They admit exactly the columns of the cell that the game takes to be inside.
    Linear height;
    double error;  ///< The game's height is no further than this from `height`.

    /// An intangible floor of the level does. An object's is solid.
    bool redirects_queries() const { return object == nullptr && surface->type == sm64::SurfaceType::intangible; }

    /// How far a floor's height can be from that in the next column, even when one of them is truncated.
    float step_height() const {
        const double slope = std::max(std::abs(height.per_x), std::abs(height.per_z));
        return static_cast<float>(slope + 2 * error + 1 + height_rounding);
    }
};

/// Those that Mario can meet: the level's, then the objects', each in the order in which the game tries them.
std::vector<Facet> facets_in(const sm64::World& world, sm64::SurfaceKind kind, Cell cell);

/// The part of a facet that lies in some area.
struct Piece {
    const Facet* facet;
    Area bounds;
    Interval heights;  ///< Holds all that the game computes there.
    bool fills;        ///< It has every column that the area and its cell share.

    Span row(int z) const { return bounds.z.contains(z) ? admitted_in_row(facet->edges, bounds.x, z) : Span{}; }
};

/// Nothing if it has no column there.
std::optional<Piece> piece_of(const Facet& facet, const Area& area);

/// In the same order.
std::vector<Piece> pieces_in(std::span<const Facet> facets, const Area& area);
std::vector<Piece> pieces_in(std::span<const Piece> pieces, const Area& area);

/// Holds the heights of them all.
Interval heights_of(std::span<const Piece> pieces);

/// Clipping so many pieces to both halves costs little beside asking about every column.
inline bool is_worth_halving(const Area& area, std::size_t pieces) {
    return pieces * 24 < as_unsigned(area.columns());
}

enum class Solid : std::uint8_t { always, at_times, never };

/// Of an object, or with null the level, for Mario anywhere in the area at those heights. In doubt it is `at_times`.
Solid solidity(const sm64::Object* object, const Area& area, Interval heights);

}  // namespace lockstep::scan
