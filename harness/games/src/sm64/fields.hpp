#pragma once

#include "port.hpp"

namespace lockstep::games::sm64 {

/// The columns of a trace, which are the whole state.
void add_fields(Description& core);

/// The keys of a scenario's inputs beside its buttons.
Fields pad_axes();

}  // namespace lockstep::games::sm64
