// Two ways to find the spots of an area with vectors: a pair of a floor and a ceiling at a time, or all of them at
// once.
#pragma once

#include <span>
#include <vector>

#include "sm64/scan/geometry.hpp"
#include "sm64/scan/queries.hpp"

namespace lockstep::scan {

/// The pieces are in the game's order.
struct Region {
    Area area;
    std::vector<Piece> floors;
    std::vector<Piece> ceilings;
};

/// Counts each pair's columns with vectors, and asks the game only about those that could be a better witness.
/// Returns false, having added nothing, if that could cost as much as brute force, or if a pair depends on an
/// intangible floor, a height that wraps, or an object that comes and goes.
bool scan_pairs(const Queries& queries, const Region& region, const Method& method, Tally<PedroSpot>& spots);

/// Not if a height may wrap, or an intangible floor may do more than hide others.
bool can_scan_stack(std::span<const Piece> floors);

/// For where pairs would cover the area many times over.
void scan_stack(const Queries& queries, const Region& region, const Method& method, Tally<PedroSpot>& spots);

}  // namespace lockstep::scan
