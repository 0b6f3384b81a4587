#include "queries.hpp"

#include "cells.hpp"

namespace lockstep::scan {
namespace {

std::size_t index_of(Cell cell) {
    return as_unsigned(cell.z * sm64::World::cells_across + cell.x);
}

/// The greatest whole height from which a floor is out of reach.
int just_below_reach(float floor_height) {
    return static_cast<int>(std::ceil(floor_height - height_slack)) - 1;
}

}  // namespace

Queries::Queries(const sm64::World& world) : world_(world) {
    for (const Cell cell : cells_touching(whole_map)) {
        std::vector<sm64::SurfaceId>& intangible = intangible_floors_.emplace_back();
        for (const sm64::SurfaceId id : world.cell_list(sm64::SurfaceKind::floor, cell.x, cell.z)) {
            if (world.surface(id).type == sm64::SurfaceType::intangible) {
                intangible.push_back(id);
            }
        }
    }
}

std::span<const sm64::SurfaceId> Queries::intangible_floors_near(Column column) const {
    if (!across_map.contains(column.x) || !across_map.contains(column.z)) {
        return {};
    }
    return intangible_floors_[index_of(Cell::of(column))];
}

// Going down, the answer changes only where the floor last found passes out of reach, or an intangible one does.
void Queries::all_floors(Column column, std::vector<Floor>& floors) const {
    floors.clear();
    const auto intangible = intangible_floors_near(column);
    for (int y = heights.last; y >= heights.first;) {
        const sm64::SurfaceHit hit = find_floor(column.at(sm64::Float::from_integer(y)));
        int next = heights.first - 1;
        if (hit.surface != sm64::no_surface) {
            if (std::ranges::none_of(floors, [&](const Floor& floor) { return floor.hit.surface == hit.surface; })) {
                floors.push_back({hit, y});
            }
            next = std::min(y - 1, just_below_reach(hit.height.value()));
        }
        for (const sm64::SurfaceId id : intangible) {
            if (const int below = just_below_reach(height_on(world_.surface(id), column)); below < y) {
                next = std::max(next, below);
            }
        }
        y = next;
    }
}

sm64::SurfaceHit Queries::highest_floor(Column column) const {
    if (intangible_floors_near(column).empty()) {
        return find_floor(column.at(sm64::Float::from_integer(heights.last)));
    }
    std::vector<Floor> floors;
    all_floors(column, floors);
    if (floors.empty()) {
        return {sm64::no_surface, sm64::no_floor_height};
    }
    return std::ranges::max(floors, {}, [](const Floor& floor) { return floor.hit.height.value(); }).hit;
}

}  // namespace lockstep::scan
