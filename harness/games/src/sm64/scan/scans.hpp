// The scans that Super Mario 64 offers.
#pragma once

#include "search/scan.hpp"

namespace lockstep::scan {

const search::Scans& mario_scans();

// Their parts. A witness is a PedroSpot or an InvisibleWall.
search::Refuter pedro_refuter(const Game& game, const World& world, const search::Callers& callers);
search::Refuter wall_refuter(const Game& game, const World& world, const search::Callers& callers);

/// For an `edge` or a `hover`. He starts in the air in the column `from`, and the first frame lands him in the spot.
/// In a `hover` he then gains speed on every frame without moving.
search::Demonstration enter_pedro_spot(const Game& game, const World& world, const search::Finding& finding);

}  // namespace lockstep::scan
