// Hints on a frame that differs, which take more play.
#pragma once

#include "check/lockstep.hpp"

namespace lockstep {

/// Plays on from the difference that the loop is at. If one side is only late, that replaces the other hints.
void look_for_a_shift(Lockstep& loop, const Judge& judge, Difference& difference);

/// Adds what experiments show on the one frame of a scenario.
void probe_frame(Scenario frame, const Players& players, Difference& difference);

}  // namespace lockstep
