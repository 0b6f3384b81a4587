#include "sm64/index/squares.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lockstep/sm64/detail/index.hpp"
#include "sm64/geometry.hpp"

namespace lockstep::sm64::detail {
namespace {

/// A rectangle, with both ends included.
struct Columns {
    Column low;
    Column high;
};

Columns columns_of(Square square) {
    return {{square.x, square.z}, {square.x + square.size - 1, square.z + square.size - 1}};
}

Columns bounds_of(const Surface& surface) {
    const auto& [a, b, c] = surface.vertices;
    const auto least = [](i32 p, i32 q, i32 r) { return std::min(std::min(p, q), r); };
    const auto greatest = [](i32 p, i32 q, i32 r) { return std::max(std::max(p, q), r); };
    return {{least(a.x, b.x, c.x), least(a.z, b.z, c.z)}, {greatest(a.x, b.x, c.x), greatest(a.z, b.z, c.z)}};
}

Columns intersection(Columns a, Columns b) {
    return {{std::max(a.low.x, b.low.x), std::max(a.low.z, b.low.z)},
            {std::min(a.high.x, b.high.x), std::min(a.high.z, b.high.z)}};
}

/// If not, no vertex is 32768 from a column of the map along an axis, and Column::side_of is exact. The three sides
/// then add up to twice the area, which is not 0, so the game's test passes only inside the triangle.
bool sides_may_wrap(Columns bounds) {
    constexpr i32 limit = 0x8000 - World::boundary;
    return std::max(std::max(-bounds.low.x, -bounds.low.z), std::max(bounds.high.x, bounds.high.z)) >= limit;
}

Overlap overlap_of_level(const Surface& surface, Square square) {
    const Columns bounds = bounds_of(surface);
    if (sides_may_wrap(bounds)) {
        return Overlap::whole;
    }
    if (const auto [low, high] = intersection(bounds, columns_of(square)); low.x > high.x || low.z > high.z) {
        return Overlap::none;
    }
    const i32 inward = surface.kind == SurfaceKind::floor ? 1 : -1;
    const i32 width = inward * (square.size - 1);
    bool missed = false;
    bool covered = true;
    Vertex from = surface.vertices.back();
    for (const Vertex to : surface.vertices) {
        const i32 first = inward * Column{square.x, square.z}.side_of(from, to);
        const i32 along_x = (to.z - from.z) * width;
        const i32 along_z = (from.x - to.x) * width;
        missed |= first + std::max(along_x, 0) + std::max(along_z, 0) < 0;
        covered &= first + std::min(along_x, 0) + std::min(along_z, 0) >= 0;
        from = to;
    }
    if (missed) {
        return Overlap::none;
    }
    return covered ? Overlap::whole : Overlap::part;
}

/// The ends of a range, first the one at which a function with this slope is least.
std::pair<float, float> ordered(i32 low, i32 high, Float slope) {
    const std::pair ends{static_cast<float>(low), static_cast<float>(high)};
    return slope.value() < 0 ? std::pair(ends.second, ends.first) : ends;
}

Overlap overlap_of_wall(const Surface& wall, Square square) {
    // A float is truncated toward zero, so it may lie on either side of its column.
    const auto [x1, x2] = ordered(square.x - 1, square.x + square.size, wall.normal.x);
    const auto [y1, y2] = ordered(wall.lower_y, wall.upper_y, wall.normal.y);
    const auto [z1, z2] = ordered(square.z - 1, square.z + square.size, wall.normal.z);
    using Point = WallPoint<float>;
    if (wall.lower_y > wall.upper_y || Point{x1, y1, z1}.distance_to(wall) > max_wall_radius ||
        Point{x2, y2, z2}.distance_to(wall) < -max_wall_radius) {
        return Overlap::none;
    }
    // An edge's test reads y and only one of x and z.
    const std::array corners{Point{x1, y1, z1}, Point{x1, y2, z1}, Point{x2, y1, z2}, Point{x2, y2, z2}};
    Vertex from = wall.vertices.back();
    for (const Vertex to : wall.vertices) {
        if (std::ranges::all_of(corners, [&](Point corner) { return corner.is_outside(wall, from, to); })) {
            return Overlap::none;
        }
        from = to;
    }
    return Overlap::part;
}

}  // namespace

Overlap overlap_of(const Surface& surface, Square square) {
    if (surface.type == SurfaceType::camera_only) {
        return Overlap::none;
    }
    return surface.kind == SurfaceKind::wall ? overlap_of_wall(surface, square) : overlap_of_level(surface, square);
}

i16 least_depth(const Surface& surface, Square square) {
    const Columns bounds = bounds_of(surface);
    const Columns columns = sides_may_wrap(bounds) ? columns_of(square) : intersection(bounds, columns_of(square));
    // A floor is lowest, and a ceiling highest, in the direction in which its normal leans.
    const float height = Column{surface.normal.x.value() < 0 ? columns.low.x : columns.high.x,
                                surface.normal.z.value() < 0 ? columns.low.z : columns.high.z}
                             .height_on(surface);
    const i32 depth = surface.kind == SurfaceKind::floor ? static_cast<i32>(std::ceil(height - height_slack))
                                                         : ~static_cast<i32>(std::floor(height + height_slack));
    return wrap<i16>(std::clamp(depth, -0x8000, 0x7FFF));
}

}  // namespace lockstep::sm64::detail
