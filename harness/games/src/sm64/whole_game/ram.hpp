// Reads Mario and his level from the RAM of the whole game, running or in a savestate.
#pragma once

#include "console.hpp"

namespace lockstep::games::sm64 {

/// The level's own triangles in the order of the game's pool, its water and its terrain, but no object.
/// Nothing if no level is loaded. Throws Error if the RAM makes no sense.
std::optional<port::Mesh> level_in(const cpu::Memory& ram, const Build& build);

/// Any RAM gives some state. A surface is its place in the pool, or -1.
void read_mario(const cpu::Memory& ram, const Build& build, StateView state);

}  // namespace lockstep::games::sm64
