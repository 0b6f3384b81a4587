#pragma once

#include "model/binding.hpp"

namespace lockstep::games::sonic1 {

/// Lays a small world and asks the build's own sensors about it. Throws Error if they do not read terrain from where
/// and in the form in which we lay it, since every later difference would then be ours.
void check_terrain_format(const Binding& binding);

}  // namespace lockstep::games::sonic1
