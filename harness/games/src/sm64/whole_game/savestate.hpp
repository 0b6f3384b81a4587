// Super Mario 64 in one of Mupen's savestates.
#pragma once

#include "console.hpp"
#include "formats/movies/convert.hpp"
#include "formats/movies/savestate.hpp"
#include "formats/world_file.hpp"
#include "sides/whole_game.hpp"

namespace lockstep::games::sm64 {

/// For a movie that starts from a savestate, which is found beside it. Takes a console that has just been powered on to
/// row 0, and returns bytes that identify that start. What the user should know is added to `warnings`.
/// Throws Error, naming the file and the cause, unless the game can go on exactly as it did in the emulator.
std::string resume(GameConsole& console, const MovieSource& source, std::vector<std::string>* warnings = nullptr);

// These need no ROM, since the savestate holds the game's code.

/// Of any game.
FileDescription describe_savestate(const movies::Savestate& state);
/// These throw Error, naming the file, for another game or release, or if no level is loaded.
ImportedWorld saved_world(const movies::Savestate& state);
movies::SavedStart saved_start(const movies::Savestate& state);

}  // namespace lockstep::games::sm64
