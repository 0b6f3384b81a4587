#include "games/games.hpp"

#include <vector>

// Each game's folder has a game.hpp that declares its `Game describe()`.
#include "sonic1/game.hpp"

namespace lockstep {

std::span<const Game> all_games() {
    static const std::vector<Game> games{
        games::sonic1::describe(),

        // games::sm64::describe(),

        // games::manic_miner::describe(),
    };
    return games;
}

}  // namespace lockstep
