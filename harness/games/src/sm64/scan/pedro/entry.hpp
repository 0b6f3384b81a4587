// Finds play in which Mario enters a pedro spot.
#pragma once

#include <optional>
#include <string>

#include "games/sm64/scan/finders.hpp"
#include "model/scenario.hpp"

namespace lockstep::scan {

struct Entry {
    std::optional<Scenario> scenario;
    std::string why_none;
};

/// For an `edge` or a `hover`. He starts in the air in the column `from`, and the first frame lands him in the spot.
/// In a `hover` he then gains speed on every frame without moving.
Entry find_entry(const Game& game, const World& world, const PedroSpot& spot);

}  // namespace lockstep::scan
