// Floors or ceilings at any number of points, into arrays, for callers that can be interrupted.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "games/sm64/batch.hpp"
#include "model/world.hpp"

namespace lockstep::batch {

/// All five spans are equally long.
struct PointQuery {
    sm64::SurfaceKind kind;
    std::optional<sm64::Vec3> mario;  ///< Only the objects that are solid for him count. Without him, all do.
    Points points;
    std::span<std::int32_t> triangles;
    std::span<float> heights;
};

struct TrappedPoint {
    std::string point;  ///< Its index and coordinates.
    std::string cause;
};

/// The world must be Mario's. It calls `poll` often, and stops at the first point on which the console would crash.
std::optional<TrappedPoint> answer(const World& world, const PointQuery& query, const std::function<void()>& poll);

}  // namespace lockstep::batch
