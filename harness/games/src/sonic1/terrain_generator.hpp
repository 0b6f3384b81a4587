#pragma once

#include "model/random.hpp"
#include "model/world.hpp"

namespace lockstep::games::sonic1 {

/// A patchwork of curves that he can run round, boxes that he can be trapped in, and noise that means nothing.
/// It fills the whole layout, and fits in the console.
World generate_terrain(Random& random);

}  // namespace lockstep::games::sonic1
