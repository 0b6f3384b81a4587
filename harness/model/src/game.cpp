#include "model/game.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace lockstep {

const Routine& Game::routine(std::string_view wanted) const {
    const auto found = std::ranges::find(routines, wanted, &Routine::name);
    if (found == routines.end()) {
        throw Error(unknown_name(name + " routine", wanted, names_of(routines)));
    }
    return *found;
}

std::vector<const Field*> Game::columns(const World& world) const {
    std::vector<const Field*> shown;
    for (const Field& field : fields) {
        if (field.role != Role::hidden && (!has_column || has_column(world, field))) {
            shown.push_back(&field);
        }
    }
    return shown;
}

Values Game::default_start(const World& world) const {
    Values state = fields.initial_values();
    if (complete_start) {
        complete_start(world,
                       {.state = StateView(fields, state),
                        .gives = [](std::string_view) { return false; },
                        .refuse =
                            [](std::string_view field, const std::string& cause) {
                                throw Error(fmt::format("the default {} does not fit the world: {}", field, cause));
                            }});
    }
    return state;
}

const Game& find_game(std::span<const Game> games, std::string_view wanted) {
    const auto found = std::ranges::find(games, wanted, &Game::name);
    if (found == games.end()) {
        throw Error(unknown_name("game", wanted, names_of(games)));
    }
    return *found;
}

}  // namespace lockstep
