#include "sm64/scan/invisible_walls/definition.hpp"
#include "sm64/scan/invisible_walls/tile.hpp"

namespace lockstep::scan {
namespace {

using Walls = Tally<InvisibleWall>;
using sm64::SurfaceKind;

void ask_every_column(const Queries& queries, const Area& area, Walls& walls) {
    const auto tops_of_row = [&](int z) {
        std::vector<sm64::SurfaceHit> tops;
        for (int x = area.x.first - 1; x <= area.x.last + 1; ++x) {
            tops.push_back(queries.top({x, z}));
        }
        return tops;
    };
    auto before = tops_of_row(area.z.first - 1);
    auto row = tops_of_row(area.z.first);
    for (int z = area.z.first; z <= area.z.last; ++z) {
        auto after = tops_of_row(z + 1);
        for (int x = area.x.first; x <= area.x.last; ++x) {
            const std::size_t i = as_unsigned(x - area.x.first + 1);
            const Tops tops{row[i], {row[i - 1], row[i + 1], before[i], after[i]}};
            for (const InvisibleWall& wall : walls_at(queries, {x, z}, tops)) {
                walls.add(wall);
            }
        }
        before = std::exchange(row, std::move(after));
    }
}

void scan_tiles(const Queries& queries, Cell cell, const Area& area, Walls& walls) {
    std::vector<Facet> floors;
    for (const Cell near : cells_touching(area.grown(1))) {
        std::ranges::copy(facets_in(queries.world(), SurfaceKind::floor, near), std::back_inserter(floors));
    }
    const std::vector<Facet> ceilings = facets_in(queries.world(), SurfaceKind::ceiling, cell);
    std::vector<Tile> waiting{Tile(area, pieces_in(floors, area.grown(1)), pieces_in(ceilings, area))};
    while (!waiting.empty()) {
        const Tile tile = std::move(waiting.back());
        waiting.pop_back();
        queries.add_work(tile.piece_count());
        if (tile.is_clear()) {
            continue;
        }
        const bool is_small = tile.area().longer_side() <= Tile::small_side;
        if (!is_small && is_worth_halving(tile.area(), tile.piece_count())) {
            for (const Area& half : tile.area().halves()) {
                waiting.push_back(tile.part(half));
            }
            continue;
        }
        const auto suspects = is_small ? tile.suspects(queries) : std::nullopt;
        if (!suspects) {
            ask_every_column(queries, tile.area(), walls);
            continue;
        }
        for (const Column column : *suspects) {
            for (const InvisibleWall& wall : walls_at(queries, column)) {
                walls.add(wall);
            }
        }
    }
}

}  // namespace

std::vector<InvisibleWall> find_invisible_walls(const sm64::World& world, const Method& method) {
    const Queries queries(world, method.work);
    return scan_cells<InvisibleWall>(method, [&](Cell cell, const Area& area, Walls& walls) {
        const auto has_floors = [&](Cell near) { return near.has_any(world, SurfaceKind::floor); };
        if (std::ranges::none_of(cells_touching(area.grown(1)), has_floors)) {
            return;
        }
        if (method.brute_force) {
            ask_every_column(queries, area, walls);
        } else {
            scan_tiles(queries, cell, area, walls);
        }
    });
}

}  // namespace lockstep::scan
