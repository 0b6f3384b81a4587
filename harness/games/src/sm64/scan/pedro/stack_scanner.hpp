// Finds the spots of all the floors and ceilings of an area at once, for where pairs would cover it many times over.
#pragma once

#include "sm64/scan/facet.hpp"
#include "sm64/scan/queries.hpp"

namespace lockstep::scan {

/// Not if a height may wrap, or an intangible floor may do more than hide others.
bool can_scan_stack(std::span<const Piece> floors);

/// The pieces are in the game's order.
void scan_stack(const Queries& queries, const Area& area, std::span<const Piece> floors,
                std::span<const Piece> ceilings, const Method& method, Tally<PedroSpot>& spots);

}  // namespace lockstep::scan
