// Questions to a world of Super Mario 64. Each throws Error for another game's.
#pragma once

#include <optional>

#include "games/sm64/batch.hpp"
#include "state.hpp"

namespace lockstep::python {

struct Hits {
    std::span<std::int32_t> triangles;
    std::span<float> heights;
};

/// Floors or ceilings. All five spans are equally long. Throws Stopped for the first point that traps.
/// Only the objects that are solid for `mario` count; without him, all do.
void find_surfaces(const GameWorld& place, const std::optional<sm64::Vec3>& mario, sm64::SurfaceKind kind,
                   batch::Points points, Hits hits, const Poll& poll);

/// What `lockstep scan pedro --json` prints.
std::string pedro_json(const GameWorld& place, const Poll& poll);

}  // namespace lockstep::python
