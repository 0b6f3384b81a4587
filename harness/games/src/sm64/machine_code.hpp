// All that the game's description takes from the machine-code side.
#pragma once

#include "port.hpp"

namespace lockstep::games::sm64 {

/// Sets Game::stub and Game::recognise.
void add_machine_code(Description& game);

}  // namespace lockstep::games::sm64
