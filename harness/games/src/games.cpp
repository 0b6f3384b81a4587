#include "games/games.hpp"

#include <algorithm>
#include <vector>

// Each game's folder has a game.hpp that declares its `Game describe()`.
#include "manic_miner/game.hpp"
#include "sm64/game.hpp"
#include "sonic1/game.hpp"
#include "tutorials/game.hpp"

namespace lockstep {
namespace {

/// What a start leaves out comes first from its world, and only then from the game's own rules.
std::vector<Game> starting_where_levels_do(std::vector<Game> games) {
    for (Game& game : games) {
        game.complete_start = [complete = std::move(game.complete_start)](const World& world, const Start& start) {
            for (const auto& [field, value] : world.start) {
                if (!start.gives(field)) {
                    start.state[field] = value;
                }
            }
            const auto gives = [&](std::string_view field) {
                return start.gives(field) || std::ranges::count(world.start, field, &NamedValue::name) != 0;
            };
            if (complete) {
                complete(world, {start.state, gives, start.refuse});
            }
        };
    }
    return games;
}

}  // namespace

std::span<const Game> all_games() {
    static const std::vector<Game> games = starting_where_levels_do({
        games::sonic1::describe(),  // A line for each.
        games::sm64::describe(),
        games::manic_miner::describe(),
        games::tutorials::describe_stos_miner(),
        games::tutorials::describe_tonypa(),
    });
    return games;
}

}  // namespace lockstep
