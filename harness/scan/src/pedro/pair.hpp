// One floor and one ceiling, with all else that bears on the gap between them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "facet.hpp"

namespace lockstep::scan {

struct Pair {
    const Facet* floor;
    const Facet* ceil;
    Area bounds;
    std::array<Linear, 8> limits;  ///< They admit every column with a gap, and none outside either facet.
    /// How far the floor's height can be from that in the next column, even when one of them is truncated.
    float step_height;
    /// The floors and ceilings that a query might return in place of these two, in the game's order.
    std::vector<const Piece*> floor_rivals;
    std::vector<const Piece*> ceil_rivals;
    /// An intangible floor or a height that wraps may matter, which only the game's own queries handle.
    bool irregular;
};

/// `floor` and `ceil` are among `floors` and `ceilings`. Nothing if geometry shows that they have no gap.
std::optional<Pair> pair_of(const Piece& floor, const Piece& ceil, std::span<const Piece> floors,
                            std::span<const Piece> ceilings);

}  // namespace lockstep::scan
