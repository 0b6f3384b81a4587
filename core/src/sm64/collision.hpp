// World's queries as the game answers them, from its cell lists. The index is held to these, and leaves odd cases to
// them.
#pragma once

#include "lockstep/sm64/world.hpp"

namespace lockstep::sm64::by_lists {

SurfaceHit find_floor(const World& world, const Vec3& pos);
SurfaceHit find_ceil(const World& world, const Vec3& pos);
WallPush find_wall_collisions(const World& world, const Vec3& pos, Float offset_y, Float radius, bool vanish_cap);

}  // namespace lockstep::sm64::by_lists
