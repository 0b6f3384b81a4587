// Makes a route that works shorter and plainer.
#pragma once

#include "problem.hpp"

namespace lockstep::search {

/// The result ends in a state that costs no more. The work is bounded by a count of frames, so it is repeatable.
Route minimise(const Problem& problem, Route route, const Cost& cost);

}  // namespace lockstep::search
