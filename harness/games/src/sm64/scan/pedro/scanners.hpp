// Two ways to find the spots of an area with vectors: a pair of a floor and a ceiling at a time, or all of them at
// once.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sm64/scan/facet.hpp"
#include "sm64/scan/queries.hpp"

namespace lockstep::scan {

/// One floor and one ceiling, with all else that bears on the gap between them.
struct Pair {
    const Facet* floor;
    const Facet* ceil;
    Area bounds;
    std::array<Linear, 8> limits;  ///< They admit every column with a gap, and none outside either facet.
    /// The floors and ceilings that a query might return in place of these two, in the game's order.
    std::vector<const Piece*> floor_rivals;
    std::vector<const Piece*> ceil_rivals;
};

/// Every pair that geometry does not show to be without a gap. Nothing if scanning them one by one could cost as much
/// as brute force, or if one depends on an intangible floor, a height that wraps, or an object that comes and goes.
std::optional<std::vector<Pair>> few_pairs(const Queries& queries, const Area& area, std::span<const Piece> floors,
                                           std::span<const Piece> ceilings);

/// Counts each pair's columns with vectors, and asks the game only about those that could be a better witness.
void scan_pairs(const Queries& queries, std::span<const Pair> pairs, const Method& method, Tally<PedroSpot>& spots);

/// Not if a height may wrap, or an intangible floor may do more than hide others.
bool can_scan_stack(std::span<const Piece> floors);

/// For where pairs would cover the area many times over. The pieces are in the game's order.
void scan_stack(const Queries& queries, const Area& area, std::span<const Piece> floors,
                std::span<const Piece> ceilings, const Method& method, Tally<PedroSpot>& spots);

}  // namespace lockstep::scan
