#pragma once

#include "model/random.hpp"
#include "port.hpp"

namespace lockstep::games::sm64 {

/// A small yard, crowded with the shapes on which collision turns: ledges, low roofs, stacked and leaning walls,
/// slopes at each steepness limit, every surface type, and triangles that overflow. Most have objects too. It fits
/// the game's pools.
port::Mesh generate_mesh(Random& random);

}  // namespace lockstep::games::sm64
