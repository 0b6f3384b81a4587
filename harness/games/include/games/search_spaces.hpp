// Each game, as `lockstep search` explores it.
#pragma once

#include <memory>

#include "model/game.hpp"
#include "search/space.hpp"

namespace lockstep {

/// `game` is one of all_games().
std::unique_ptr<search::Space> search_space(const Game& game, const World& world);

}  // namespace lockstep
