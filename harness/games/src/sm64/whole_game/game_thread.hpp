// Takes the game's thread from wherever a savestate has stopped it to the start of a frame.
#pragma once

#include "console.hpp"
#include "formats/movies/savestate.hpp"

namespace lockstep::games::sm64 {

/// The console has the savestate's RAM. The thread runs until it is about to ask for the pad, since the movie's first
/// sample answers the first such request after the savestate. Throws Error, with the cause alone, if it cannot.
void finish_saved_frame(GameConsole& console, const movies::SavedCpu& cpu);

}  // namespace lockstep::games::sm64
