// Where an object's collision distance cuts through the object itself.
#pragma once

#include <string>
#include <vector>

#include "lockstep/sm64/world.hpp"
#include "model/world.hpp"

namespace lockstep::games::sm64 {

/// Those with a corner at which they are not solid.
std::vector<const lockstep::sm64::Object*> objects_beyond_reach(const lockstep::sm64::World& world);

World with_objects_always_solid(const World& world);

/// Names those whose distance is the default, which may be an oversight.
std::vector<std::string> reach_warnings(const World& world);

}  // namespace lockstep::games::sm64
