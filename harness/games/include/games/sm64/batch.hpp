// Mario's floor and ceiling queries, many at a time.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "lockstep/sm64/world.hpp"
#include "model/world.hpp"

namespace lockstep::batch {

/// From narrow to wide. With `none`, points are looked up one by one.
enum class Vectors { none, avx2 };

/// Of those, on this CPU. AVX-512 is left out because it measures slower than AVX2.
Vectors widest_vectors();

struct Points {
    std::span<const float> x;
    std::span<const float> y;
    std::span<const float> z;
};

// Each hit is what World's query gives for that point, and a point on which that traps throws Halt. All four spans must
// be equally long, and `vectors` at most the widest, or std::invalid_argument is thrown.

void find_floors(const sm64::World& world, Points points, std::span<sm64::SurfaceHit> hits,
                 Vectors vectors = widest_vectors());
void find_ceilings(const sm64::World& world, Points points, std::span<sm64::SurfaceHit> hits,
                   Vectors vectors = widest_vectors());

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

/// Fills the query's arrays, for a caller that can be interrupted. The world must be Mario's.
/// It calls `poll` often, and stops at the first point on which the console would crash.
std::optional<TrappedPoint> answer(const World& world, const PointQuery& query, const std::function<void()>& poll);

}  // namespace lockstep::batch
