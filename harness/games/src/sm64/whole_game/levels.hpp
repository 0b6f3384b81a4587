// Mario's levels, as the game itself loads them.
#pragma once

#include "console.hpp"

namespace lockstep::games::sm64 {

/// Sets the ROM's `levels` and `import_level`. Nothing runs until a level is asked for.
void add_levels(Rom& rom, std::shared_ptr<const Build> build);

}  // namespace lockstep::games::sm64
