// Whether a movie can be played in step on a build of Super Mario 64.
#pragma once

#include "console.hpp"
#include "sides/whole_game.hpp"

namespace lockstep::games::sm64 {

/// Throws Error, naming the file and the cause, if it cannot. Otherwise it gives what may yet put it out of step.
std::vector<std::string> require_playable(const MovieSource& source, const Build& build);

}  // namespace lockstep::games::sm64
