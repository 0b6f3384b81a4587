#pragma once

#include "port.hpp"

namespace lockstep::games::sm64 {

/// Describes the routines that are checked one by one, and ties each to its twin in core.
void add_routines(Description& game);

}  // namespace lockstep::games::sm64
