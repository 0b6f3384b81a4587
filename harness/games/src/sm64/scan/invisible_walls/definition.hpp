// What makes a column an invisible wall. Mario is on the highest floor of a neighbour; that decides which objects
// are solid.
#pragma once

#include <array>
#include <vector>

#include "sm64/scan/finders.hpp"
#include "sm64/scan/queries.hpp"

namespace lockstep::scan {

/// The highest floors to stand on, in a column and in its neighbours.
struct Tops {
    sm64::SurfaceHit own;
    std::array<sm64::SurfaceHit, 4> beside;
};

/// Each has a count of one column.
std::vector<InvisibleWall> walls_at(const Queries& queries, Column column, const Tops& tops);
std::vector<InvisibleWall> walls_at(const Queries& queries, Column column);

}  // namespace lockstep::scan
