// All that the game's description takes from the machine-code side.
#pragma once

#include "core_game.hpp"
#include "lockstep/sm64/state.hpp"
#include "lockstep/sm64/world.hpp"

namespace lockstep::games::sm64 {

/// Adds the routines, and sets generate_world, stub, recognise and import_world. Call it after the last field.
/// A World holds a lockstep::sm64::World, the buttons are a, b, z, and the axes are stick[2], camera_yaw.
void add_machine_code(CoreGame<lockstep::sm64::State, lockstep::sm64::World>& game);

}  // namespace lockstep::games::sm64
