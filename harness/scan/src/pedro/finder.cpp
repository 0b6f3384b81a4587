#include "pedro/definition.hpp"
#include "pedro/pair_scanner.hpp"

namespace lockstep::scan {
namespace {

using Spots = Tally<PedroSpot>;
using sm64::SurfaceKind;

void ask_every_column(const Queries& queries, const Area& area, Spots& spots) {
    std::vector<Queries::Floor> floors;
    for (int z = area.z.first; z <= area.z.last; ++z) {
        for (int x = area.x.first; x <= area.x.last; ++x) {
            queries.all_floors({x, z}, floors);
            for (const Queries::Floor& floor : floors) {
                if (const auto gap = gap_over(queries, {x, z}, floor)) {
                    const PedroSpot* known = spots.find(*gap);
                    spots.add(known != nullptr && known->kind == PedroKind::hover ? *gap : graded(queries, *gap));
                }
            }
        }
    }
}

struct Region {
    Area area;
    std::vector<Piece> floors;
    std::vector<Piece> ceilings;

    /// Trying every pair would cost more than halving it.
    bool is_crowded() const { return floors.size() * ceilings.size() > 16'384 && area.longer_side() > 32; }
};

void scan_pairs(const Queries& queries, Cell cell, const Area& area, const Method& method, Spots& spots) {
    const std::vector<Facet> floors = facets_in(queries.world(), SurfaceKind::floor, cell);
    const std::vector<Facet> ceilings = facets_in(queries.world(), SurfaceKind::ceiling, cell);
    PairScanner scanner(queries);
    std::vector<Region> waiting{{area, pieces_in(floors, area), pieces_in(ceilings, area)}};
    while (!waiting.empty()) {
        const Region region = std::move(waiting.back());
        waiting.pop_back();
        if (region.is_crowded()) {
            for (const Area& half : region.area.halves()) {
                waiting.push_back({half, pieces_in(region.floors, half), pieces_in(region.ceilings, half)});
            }
            continue;
        }
        for (const Piece& floor : region.floors) {
            for (const Piece& ceil : region.ceilings) {
                const auto pair = pair_of(floor, ceil, region.floors, region.ceilings);
                if (pair && method.poll) {
                    method.poll();
                }
                if (const auto spot = pair ? scanner.scan(*pair) : std::nullopt) {
                    spots.add(*spot);
                }
            }
        }
    }
}

}  // namespace

std::vector<PedroSpot> find_pedro_spots(const sm64::World& world, const Method& method) {
    const Queries queries(world);
    return scan_cells<PedroSpot>(method, [&](Cell cell, const Area& area, Spots& spots) {
        if (!cell.has_any(world, SurfaceKind::ceiling) || !cell.has_any(world, SurfaceKind::floor)) {
            return;
        }
        if (method.brute_force) {
            ask_every_column(queries, area, spots);
        } else {
            scan_pairs(queries, cell, area, method, spots);
        }
    });
}

}  // namespace lockstep::scan
