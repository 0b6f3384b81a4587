// `lib:FILE`: a port as a shared library, over lockstep/port.h.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "model/game.hpp"

namespace lockstep {

/// Throws Skipped if it has nothing of this game, and Error for a file that is no such library.
std::unique_ptr<Side> library_side(const Game& game, const std::string& file, std::chrono::seconds deadline);

}  // namespace lockstep
