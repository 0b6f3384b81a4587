#include "games/games.hpp"

#include <vector>

// Each game's folder has a game.hpp that declares its `Game describe()`.
#include "manic_miner/game.hpp"
#include "sm64/game.hpp"
#include "sonic1/game.hpp"
#include "tutorials/game.hpp"

namespace lockstep {

std::span<const Game> all_games() {
    static const std::vector<Game> games{
        games::sonic1::describe(),  // A line for each.
        games::sm64::describe(),
        games::manic_miner::describe(),
        games::tutorials::describe_stos_miner(),
        games::tutorials::describe_tonypa(),
    };
    return games;
}

}  // namespace lockstep
