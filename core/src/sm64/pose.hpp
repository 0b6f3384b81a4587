#pragma once

#include <vector>

#include "lockstep/sm64/world.hpp"

namespace lockstep::sm64 {

/// Where an object's vertices are in the level. Follows transform_object_vertices, and throws Halt where that crashes.
std::vector<Vertex> posed_vertices(const Object& object);

}  // namespace lockstep::sm64
