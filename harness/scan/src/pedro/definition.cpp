#include "pedro/definition.hpp"

namespace lockstep::scan {
namespace {

/// More than this above his floor, Mario is in the air.
constexpr float max_step_down = 100;

/// The wall pushes at the start of a frame leave him where he is.
bool can_stay(const Queries& queries, const sm64::Vec3& pos) {
    return queries.pushed_by_walls(queries.pushed_by_walls(pos, 60, 50), 30, 24) == pos;
}

}  // namespace

std::optional<PedroSpot> gap_over(const Queries& queries, Column column, const Queries::Floor& floor) {
    const sm64::SurfaceHit ceil = queries.ceiling_over(column, floor.hit.height);
    if (ceil.surface == sm64::no_surface || ceil.height - floor.hit.height > mario_height) {
        return std::nullopt;
    }
    return PedroSpot{.floor = floor.hit.surface,
                     .ceil = ceil.surface,
                     .column = column,
                     .y = static_cast<float>(floor.found_from),
                     .floor_height = floor.hit.height.value(),
                     .ceil_height = ceil.height.value(),
                     .from = column,
                     .columns = 1};
}

bool step_can_reach(const Queries& queries, const sm64::Vec3& pos) {
    return queries.pushed_by_walls(queries.pushed_by_walls(pos, 150, 50), 30, 50) == pos;
}

PedroKind kind_from(const Queries& queries, Column neighbour, sm64::Float height, PedroKind so_far) {
    const sm64::Vec3 pos = neighbour.at(height);
    const sm64::SurfaceHit floor = queries.find_floor(pos);
    const PedroKind kind = height > floor.height + max_step_down ? PedroKind::hover : PedroKind::edge;
    if (floor.surface == sm64::no_surface || kind <= so_far) {
        return so_far;
    }
    const bool has_room = queries.ceiling_over(neighbour, floor.height).height - floor.height > mario_height;
    return has_room && can_stay(queries, pos) ? kind : so_far;
}

PedroSpot graded(const Queries& queries, PedroSpot gap) {
    const sm64::Vec3 pos = gap.column.at(gap.floor_height);
    if (queries.find_floor(pos).surface != gap.floor) {
        return gap;
    }
    gap.y = gap.floor_height;
    if (!step_can_reach(queries, pos)) {
        return gap;
    }
    gap.kind = PedroKind::step;
    for (const Column neighbour : gap.column.neighbours()) {
        if (const PedroKind kind = kind_from(queries, neighbour, pos.y, gap.kind); kind > gap.kind) {
            gap.kind = kind;
            gap.from = neighbour;
        }
    }
    return gap;
}

std::optional<PedroSpot> spot_at(const Queries& queries, Column column, sm64::SurfaceId floor) {
    std::vector<Queries::Floor> floors;
    queries.all_floors(column, floors);
    const auto found = std::ranges::find(floors, floor, [](const Queries::Floor& one) { return one.hit.surface; });
    const auto gap = found == floors.end() ? std::nullopt : gap_over(queries, column, *found);
    return gap ? std::optional(graded(queries, *gap)) : std::nullopt;
}

}  // namespace lockstep::scan
