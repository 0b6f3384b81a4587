// Floors and ceilings as geometry, for deciding where a scan need not look.
#pragma once

#include <optional>
#include <vector>

#include "cells.hpp"
#include "geometry.hpp"

namespace lockstep::scan {

/// A floor or ceiling within one cell.
struct Facet {
    sm64::SurfaceId id;
    const sm64::Surface* surface;
    sm64::Owner owner;
    Area cell;
    std::array<Linear, 3> edges;  ///< They admit exactly the columns of the cell that the game takes to be inside.
    Linear height;
    double error;  ///< The game's height is no further than this from `height`.

    bool is_intangible() const { return surface->type == sm64::SurfaceType::intangible; }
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

}  // namespace lockstep::scan
