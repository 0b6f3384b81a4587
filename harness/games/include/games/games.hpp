// The games that lockstep knows.
#pragma once

#include <span>

#include "model/game.hpp"

namespace lockstep {

std::span<const Game> all_games();

inline const Game& find_game(std::string_view name) {
    return find_game(all_games(), name);
}

}  // namespace lockstep
