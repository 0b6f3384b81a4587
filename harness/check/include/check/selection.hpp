// Which routines a `verify` command line means.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "formats/binding_file.hpp"
#include "sides/sides.hpp"

namespace lockstep {

struct Target {
    const Game* game;
    const Routine* routine;  ///< Null for all of them.
};

/// `GAME` or `GAME/ROUTINE`. Throws Error, with the nearest name.
Target parse_target(std::string_view text, std::span<const Game> games);
/// Here GAME may also be a binding file.
Target parse_target(std::string_view text, std::span<const Game> games, BindingFiles& bindings);

struct SkippedRoutine {
    std::string game;
    std::string routine;
    std::string reason;
    std::uint64_t cases = 0;  ///< That a port which has the routine declined.
};

struct Selected : Target {
    const Side* original;
    const Side* port;
    bool named;  ///< By itself, and not only with its game.
};

struct Selection {
    std::vector<Selected> checked;
    std::vector<SkippedRoutine> skipped;
    std::optional<World> world;
    std::vector<std::string> warnings;

    std::set<const Game*> games() const;
};

/// Those that both sides have. Throws Error if that leaves out a routine that was named, or all of a named game.
/// The world's file is optional, and names the game if there are no targets.
Selection select_routines(std::vector<std::string> targets, const std::filesystem::path& world,
                          std::span<const Game> games, BindingFiles& bindings, SideChoice& original, SideChoice& port);

}  // namespace lockstep
