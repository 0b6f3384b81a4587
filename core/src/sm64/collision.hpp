// World's queries as the game answers them, from its cell lists. The index is held to these, and leaves odd cases to
// them.
#pragma once

#include "lockstep/sm64/world.hpp"
#include "sm64/geometry.hpp"

namespace lockstep::sm64::by_lists {

/// The objects' part of the next two. The column must be on the map.
SurfaceHit find_on_objects(const WorldView& world, SurfaceKind kind, Column column, i32 y);
SurfaceHit find_floor(const WorldView& world, const Vec3& pos);
SurfaceHit find_ceil(const WorldView& world, const Vec3& pos);
WallPush find_wall_collisions(const WorldView& world, const Vec3& pos, Float offset_y, Float radius, bool vanish_cap);

}  // namespace lockstep::sm64::by_lists
