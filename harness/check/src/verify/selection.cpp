#include "check/selection.hpp"

#include <algorithm>

#include <fmt/format.h>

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
            selection.checked.push_back({&game, &routine});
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

Selection select_routines(std::span<const std::string> targets, std::span<const Game> games, BindingFiles& bindings,
                          SideChoice& original, SideChoice& port) {
    Selection selection;
    for (const std::string& text : targets) {
        const Target target = parse_target(text, games, bindings);
        if (!target.game->binding_file.empty() && port.name() == "reference") {
            throw Error(
                fmt::format("{}: a binding file has no reference: name your port, as in --port exec:COMMAND", text));
        }
        if (target.routine != nullptr) {
            original.require(*target.game, *target.routine);
            port.require(*target.game, *target.routine);
            selection.checked.push_back(target);
            selection.named.insert(target.routine);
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
    return selection;
}

}  // namespace lockstep
