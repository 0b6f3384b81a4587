#include "games/sm64/point_queries.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace lockstep::batch {

std::optional<TrappedPoint> answer(const World& world, const PointQuery& query, const std::function<void()>& poll) {
    constexpr std::size_t points_between_polls = 2048;
    const auto& whole = world.as<sm64::World>();
    const sm64::World solid = query.mario ? whole.around(*query.mario) : whole;
    const auto find_all = query.kind == sm64::SurfaceKind::floor ? find_floors : find_ceilings;
    const auto& [x, y, z] = query.points;
    std::vector<sm64::SurfaceHit> found(std::min(x.size(), points_between_polls));
    for (std::size_t first = 0, most = found.size(); first < x.size(); poll()) {
        const std::size_t count = std::min(most, x.size() - first);
        try {
            find_all(solid, {x.subspan(first, count), y.subspan(first, count), z.subspan(first, count)},
                     std::span(found).first(count), widest_vectors());
        } catch (const sm64::Halt& halt) {
            if (count == 1) {
                return TrappedPoint{fmt::format("point {} ({}, {}, {})", first, x[first], y[first], z[first]),
                                    halt.what()};
            }
            most = 1;  // It does not say which point.
            continue;
        }
        for (std::size_t i = 0; i < count; ++i, ++first) {
            query.triangles[first] = found[i].surface;
            query.heights[first] = found[i].height.value();
        }
    }
    return std::nullopt;
}

}  // namespace lockstep::batch
