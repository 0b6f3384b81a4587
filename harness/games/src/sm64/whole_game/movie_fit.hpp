// Whether a movie can be played in step on a build of Super Mario 64.
#pragma once

#include "console.hpp"
#include "sides/whole_game.hpp"

namespace lockstep::games::sm64 {

/// Throws Error, naming the file and the cause, if it cannot. Otherwise it gives what may yet put it out of step.
std::vector<std::string> require_playable(const MovieSource& source, const Build& build);

/// Whether it was made with Mupen's imitation of the Wii Virtual Console's rounding.
bool needs_wii_vc(const movies::Movie& movie);

}  // namespace lockstep::games::sm64
