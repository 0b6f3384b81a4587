#include "model/game.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace lockstep {

std::vector<std::string_view> Routine::all_exits() const {
    std::vector<std::string_view> all{exits::returned};
    all.insert(all.end(), exits.begin(), exits.end());
    all.insert(all.end(), {exits::trap, exits::budget, exits::out_of_scope});
    return all;
}

const Routine& Game::routine(std::string_view wanted) const {
    const auto found = std::ranges::find(routines, wanted, &Routine::name);
    if (found == routines.end()) {
        throw Error(unknown_name(name + " routine", wanted, names_of(routines)));
    }
    return *found;
}

std::vector<std::size_t> Game::columns(const World& world) const {
    std::vector<std::size_t> slots;
    for (std::size_t slot = 0; slot < fields.slots(); ++slot) {
        const Field& field = fields.owner_of(slot);
        if (field.role != Role::hidden && (!has_column || has_column(world, field))) {
            slots.push_back(slot);
        }
    }
    return slots;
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
