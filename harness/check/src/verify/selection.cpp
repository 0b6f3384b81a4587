#include "check/selection.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/world_file.hpp"

namespace lockstep {
namespace {

/// Returns whether any was taken.
bool select_game(const Game& game, SideChoice& original, SideChoice& port, Selection& selection) {
    const std::size_t before = selection.checked.size();
    for (const Routine& routine : game.routines) {
        std::string lack = original.lack(game, routine);
        if (lack.empty()) {
            lack = port.lack(game, routine);
        }
        if (lack.empty()) {
            selection.checked.push_back({{&game, &routine}, original.open(game), port.open(game), false});
        } else {
            selection.skipped.push_back({game.name, routine.name, std::move(lack)});
        }
    }
    return selection.checked.size() > before;
}

Target target_in(const Game& game, std::string_view text, std::size_t slash) {
    const bool whole = slash == std::string_view::npos || slash + 1 == text.size();
    return {&game, whole ? nullptr : &game.routine(text.substr(slash + 1))};
}

bool is_binding_file(std::string_view text, std::span<const Game> games) {
    std::error_code ignored;
    return text.ends_with(".toml") ||
           (std::ranges::count(games, text, &Game::name) == 0 && std::filesystem::is_regular_file(text, ignored));
}

}  // namespace

Target parse_target(std::string_view text, std::span<const Game> games) {
    const std::size_t slash = text.find('/');
    return target_in(find_game(games, text.substr(0, slash)), text, slash);
}

Target parse_target(std::string_view text, std::span<const Game> games, BindingFiles& bindings) {
    for (const std::size_t slash : {std::string_view::npos, text.rfind('/')}) {
        if (is_binding_file(text.substr(0, slash), games)) {
            return target_in(bindings.game(text.substr(0, slash)), text, slash);
        }
    }
    return parse_target(text, games);
}

std::set<const Game*> Selection::games() const {
    std::set<const Game*> all;
    std::ranges::transform(checked, std::inserter(all, all.end()), &Selected::game);
    return all;
}

Selection select_routines(std::vector<std::string> targets, const std::filesystem::path& world,
                          std::span<const Game> games, BindingFiles& bindings, SideChoice& original, SideChoice& port) {
    Selection selection;
    const Game* world_game = world.empty() ? nullptr : &game_of(JsonDocument(world).root(), games);
    if (world_game != nullptr) {
        selection.world = read_world(*world_game, world);
        targets.resize(std::max<std::size_t>(targets.size(), 1), world_game->name);
    }
    for (const std::string& text : targets) {
        const Target target = parse_target(text, games, bindings);
        if (world_game != nullptr && target.game != world_game) {
            throw Error(fmt::format("{}: a world of {} will not do for {}", world.string(), world_game->name,
                                    target.game->name));
        }
        if (!target.game->binding_file.empty() && port.name() == "reference") {
            throw Error(
                fmt::format("{}: a binding file has no reference: name your port, as in --port exec:COMMAND", text));
        }
        if (target.routine != nullptr) {
            selection.checked.push_back({target, &original.require(*target.game, *target.routine),
                                         &port.require(*target.game, *target.routine), true});
        } else if (!select_game(*target.game, original, port, selection)) {
            const std::size_t first = selection.skipped.size() - target.game->routines.size();
            throw Error(fmt::format("nothing of {} can be compared: {}", text, selection.skipped[first].reason));
        }
    }
    if (targets.empty()) {
        for (const Game& game : games) {
            select_game(game, original, port, selection);
        }
    }
    if (selection.checked.empty()) {
        throw Error(fmt::format("nothing can be compared: {} and {} share no routine", original.name(), port.name()));
    }
    if (const Selected& first = selection.checked.front(); first.original->name() == first.port->name()) {
        selection.warnings.push_back(fmt::format("both sides are {}, so agreement shows nothing", first.port->name()));
    }
    return selection;
}

}  // namespace lockstep
