#pragma once

#include "core_game.hpp"
#include "lockstep/sm64/state.hpp"
#include "lockstep/sm64/world.hpp"

namespace lockstep::games::sm64 {

/// Describes the routines that are checked one by one, and ties each to its twin in core.
void add_routines(CoreGame<lockstep::sm64::State, lockstep::sm64::World>& game);

}  // namespace lockstep::games::sm64
