#include "sm64/scan/definitions.hpp"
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

void scan_regions(const Queries& queries, Cell cell, const Area& whole, const Method& method, Spots& spots) {
    constexpr int smallest_side = 64;
    const std::vector<Facet> floors = facets_in(queries.world(), SurfaceKind::floor, cell);
    const std::vector<Facet> ceilings = facets_in(queries.world(), SurfaceKind::ceiling, cell);
    std::vector<Region> waiting{{whole, pieces_in(floors, whole), pieces_in(ceilings, whole)}};
    while (!waiting.empty()) {
        const Region region = std::move(waiting.back());
        waiting.pop_back();
        if (scan_pairs(queries, region, method, spots)) {
            continue;
        }
        const std::size_t pieces = region.floors.size() + region.ceilings.size();
        if (region.area.longer_side() > smallest_side && is_worth_halving(region.area, pieces)) {
            // The earlier half is taken first, since its witnesses spare the later one's.
            const auto [earlier, later] = region.area.halves();
            for (const Area& half : {later, earlier}) {
                queries.add_work(pieces);
                waiting.push_back({half, pieces_in(region.floors, half), pieces_in(region.ceilings, half)});
            }
        } else if (can_scan_stack(region.floors)) {
            scan_stack(queries, region, method, spots);
        } else {
            ask_every_column(queries, region.area, method, spots);
        }
    }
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
        } else {
            scan_regions(queries, cell, area, method, spots);
        }
    });
}

}  // namespace lockstep::scan
