#include "invisible_walls/definition.hpp"

namespace lockstep::scan {
namespace {

bool exists(const sm64::SurfaceHit& hit) {
    return hit.surface != sm64::no_surface;
}

}  // namespace

std::vector<InvisibleWall> walls_at(const Queries& queries, Column column, const Tops& tops) {
    std::vector<InvisibleWall> walls;
    const auto seen_from = [&](std::size_t side) {
        return InvisibleWall{.column = column,
                             .from = column.neighbours()[side],
                             .from_y = tops.beside[side].height.value(),
                             .columns = 1};
    };
    for (const std::size_t side : {0U, 2U}) {
        if (walls.empty() && !exists(tops.own) && exists(tops.beside[side]) && exists(tops.beside[side + 1])) {
            InvisibleWall& hole = walls.emplace_back(seen_from(side));
            hole.triangle = tops.beside[side].surface;
            hole.blocking = 1;
        }
    }
    queries.each_ceiling(column, [&](const sm64::SurfaceHit& ceil) {
        if (exists(tops.own) && tops.own.height >= ceil.height) {
            return;
        }
        const auto* const higher = std::ranges::find_if(
            tops.beside, [&](const sm64::SurfaceHit& floor) { return exists(floor) && floor.height > ceil.height; });
        if (higher != tops.beside.end()) {
            InvisibleWall& wall = walls.emplace_back(seen_from(as_unsigned(higher - tops.beside.begin())));
            wall.kind = WallKind::exposed_ceiling;
            wall.triangle = ceil.surface;
            wall.ceil_height = ceil.height.value();
            wall.blocking =
                exists(tops.own) && queries.ceiling_over(column, tops.own.height).surface == ceil.surface ? 1 : 0;
        }
    });
    return walls;
}

std::vector<InvisibleWall> walls_at(const Queries& queries, Column column) {
    Tops tops{.own = queries.highest_floor(column)};
    std::ranges::transform(column.neighbours(), tops.beside.begin(),
                           [&](Column neighbour) { return queries.highest_floor(neighbour); });
    return walls_at(queries, column, tops);
}

}  // namespace lockstep::scan
