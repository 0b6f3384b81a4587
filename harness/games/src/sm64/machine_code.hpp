// All that the game's description takes from the machine-code side.
#pragma once

#include "port.hpp"

namespace lockstep::games::sm64 {

/// Adds the routines, and sets generate_world, stub, recognise and import_world. Call it after the last field.
void add_machine_code(Description& game);

}  // namespace lockstep::games::sm64
