// Loads a library and answers requests with it, in its own process.
#pragma once

#include <filesystem>

#include "library/process.hpp"
#include "model/game.hpp"

namespace lockstep::library {

/// Answers `hello` with whether the library takes worlds and the names of its routines of the game, `frame` included.
/// Then serves the routine until the line closes.
void host(const std::filesystem::path& file, const Game& game, const Routine& routine, Line line);

}  // namespace lockstep::library
