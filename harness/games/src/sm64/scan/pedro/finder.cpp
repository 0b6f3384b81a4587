#include "sm64/scan/pedro/definition.hpp"
#include "sm64/scan/pedro/scanners.hpp"

namespace lockstep::scan {
namespace {

using Spots = Tally<PedroSpot>;
using sm64::SurfaceKind;

void ask_every_column(const Queries& queries, const Area& area, const Method& method, Spots& spots) {
    std::vector<Floor> floors;
    for (int z = area.z.first; z <= area.z.last; ++z) {
        method.poll();
        for (int x = area.x.first; x <= area.x.last; ++x) {
            queries.floors_to_stand_on({x, z}, floors);
            for (const Floor& floor : floors) {
                if (const auto gap = gap_over(queries, {x, z}, floor)) {
                    const PedroSpot* known = spots.find(*gap);
                    const bool matters = known == nullptr || would_replace(*known, {x, z}, PedroKind::hover);
                    spots.add(matters ? graded(queries, *gap) : *gap);
                }
            }
        }
    }
}

struct Region {
    Area area;
    std::vector<Piece> floors;
    std::vector<Piece> ceilings;
};

/// Returns false, having done nothing, if its halves should be scanned instead.
bool scan_region(const Queries& queries, const Region& whole, const Method& method, Spots& spots) {
    constexpr int smallest_side = 64;
    const auto& [area, floors, ceilings] = whole;
    if (const auto pairs = few_pairs(queries, area, floors, ceilings)) {
        scan_pairs(queries, *pairs, method, spots);
    } else if (area.longer_side() > smallest_side && is_worth_halving(area, floors.size() + ceilings.size())) {
        return false;
    } else if (can_scan_stack(floors)) {
        scan_stack(queries, area, floors, ceilings, method, spots);
    } else {
        ask_every_column(queries, area, method, spots);
    }
    return true;
}

}  // namespace

std::vector<PedroSpot> find_pedro_spots(const sm64::World& world, const Method& method) {
    const Queries queries(world, method.work);
    return scan_cells<PedroSpot>(method, [&](Cell cell, const Area& area, Spots& spots) {
        if (!cell.has_any(world, SurfaceKind::ceiling) || !cell.has_any(world, SurfaceKind::floor)) {
            return;
        }
        if (method.brute_force) {
            ask_every_column(queries, area, method, spots);
            return;
        }
        const std::vector<Facet> floors = facets_in(world, SurfaceKind::floor, cell);
        const std::vector<Facet> ceilings = facets_in(world, SurfaceKind::ceiling, cell);
        std::vector<Region> waiting{{area, pieces_in(floors, area), pieces_in(ceilings, area)}};
        while (!waiting.empty()) {
            const Region region = std::move(waiting.back());
            waiting.pop_back();
            if (!scan_region(queries, region, method, spots)) {
                // The earlier half is taken first, since its witnesses spare the later one's.
                const auto [earlier, later] = region.area.halves();
                for (const Area& half : {later, earlier}) {
                    queries.add_work(region.floors.size() + region.ceilings.size());
                    waiting.push_back({half, pieces_in(region.floors, half), pieces_in(region.ceilings, half)});
                }
            }
        }
    });
}

}  // namespace lockstep::scan
