#include "sm64/scan/definitions.hpp"

namespace lockstep::scan {
namespace {

bool exists(const sm64::SurfaceHit& hit) {
    return hit.surface != sm64::no_surface;
}

/// For Mario on the floors of the neighbours that `sides` gives.
std::vector<InvisibleWall> walls_in(const Frame& frame, Column column, const Tops& tops, Span sides) {
    std::vector<InvisibleWall> walls;
    const auto seen_from = [&](std::size_t side) {
        return InvisibleWall{.column = column,
                             .from = column.neighbours()[side],
                             .from_y = tops.beside[side].height.value(),
                             .columns = 1};
    };
    const auto* const first = tops.beside.begin() + sides.first;
    const auto* const end = first + sides.size();
    for (std::size_t side = as_unsigned(sides.first); side <= as_unsigned(sides.last); ++side) {
        if (walls.empty() && !exists(tops.own) && exists(tops.beside[side]) && exists(tops.beside[side ^ 1U])) {
            InvisibleWall& hole = walls.emplace_back(seen_from(side));
            hole.triangle = tops.beside[side].surface;
            hole.blocking = 1;
        }
    }
    frame.each_ceiling(column, [&](const sm64::SurfaceHit& ceil) {
        if (exists(tops.own) && tops.own.height >= ceil.height) {
            return;
        }
        const auto* const higher = std::find_if(
            first, end, [&](const sm64::SurfaceHit& floor) { return exists(floor) && floor.height > ceil.height; });
        if (higher != end) {
            InvisibleWall& wall = walls.emplace_back(seen_from(as_unsigned(higher - tops.beside.begin())));
            wall.kind = WallKind::exposed_ceiling;
            wall.triangle = ceil.surface;
            wall.ceil_height = ceil.height.value();
            wall.blocking =
                exists(tops.own) && frame.ceiling_over(column, tops.own.height).surface == ceil.surface ? 1 : 0;
        }
    });
    return walls;
}

}  // namespace

std::vector<InvisibleWall> walls_at(const Queries& queries, Column column, const Tops& tops) {
    const auto neighbours = column.neighbours();
    // A column's cell is also that of one of its neighbours.
    if (std::ranges::all_of(neighbours, [&](Column neighbour) { return queries.objects_near(neighbour).empty(); })) {
        return walls_in({queries, column.at(0)}, column, tops, {0, 3});
    }
    std::vector<InvisibleWall> walls;
    for (int side = 0; side < 4; ++side) {
        const sm64::SurfaceHit floor = tops.beside[as_unsigned(side)];
        if (!exists(floor)) {
            continue;
        }
        const Frame frame{queries, neighbours[as_unsigned(side)].at(floor.height)};
        Tops seen{frame.highest_floor(column), tops.beside};
        if (const std::size_t opposite = as_unsigned(side) ^ 1U; !exists(seen.own)) {
            seen.beside[opposite] = frame.highest_floor(neighbours[opposite]);
        }
        for (const InvisibleWall& wall : walls_in(frame, column, seen, {side, side})) {
            if (std::ranges::none_of(walls, [&](const InvisibleWall& known) {
                    return known.kind == wall.kind && (wall.kind == WallKind::hole || known.triangle == wall.triangle);
                })) {
                walls.push_back(wall);
            }
        }
    }
    return walls;
}

std::vector<InvisibleWall> walls_at(const Queries& queries, Column column) {
    Tops tops{.own = queries.top(column)};
    std::ranges::transform(column.neighbours(), tops.beside.begin(),
                           [&](Column neighbour) { return queries.top(neighbour); });
    return walls_at(queries, column, tops);
}

}  // namespace lockstep::scan
