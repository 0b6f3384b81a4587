#include <stdexcept>

#include "sm64/scan/definitions.hpp"

namespace lockstep::scan {
namespace {

/// More than this above his floor, Mario is in the air.
constexpr float max_step_down = 100;

/// The wall pushes at the start of a frame leave him where he is.
bool can_stay(const Frame& frame) {
    return frame.pushed_by_walls(frame.pushed_by_walls(frame.mario, 60, 50), 30, 24) == frame.mario;
}

/// One column away, other objects may be solid.
bool is_still_step(const Frame& frame, const PedroSpot& step) {
    const sm64::Vec3 pos = step.column.at(step.floor_height);
    return frame.queries.objects_near(step.column).empty() ||
           (frame.find_floor(pos).surface == step.floor &&
            frame.ceiling_over(step.column, pos.y).surface == step.ceil && step_can_reach(frame, pos));
}

}  // namespace

std::optional<PedroSpot> gap_over(const Queries& queries, Column column, const Floor& floor) {
    const sm64::SurfaceHit ceil = Frame{queries, column.at(floor.hit.height)}.ceiling_over(column, floor.hit.height);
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

bool step_can_reach(const Frame& frame, const sm64::Vec3& pos) {
    return frame.pushed_by_walls(frame.pushed_by_walls(pos, 150, 50), 30, 50) == pos;
}

PedroKind kind_from(const Queries& queries, const PedroSpot& step, Column neighbour) {
    const Frame frame{queries, neighbour.at(step.floor_height)};
    const sm64::SurfaceHit floor = frame.find_floor(frame.mario);
    const PedroKind kind = frame.mario.y > floor.height + max_step_down ? PedroKind::hover : PedroKind::edge;
    if (floor.surface == sm64::no_surface || kind <= step.kind) {
        return step.kind;
    }
    const bool has_room = frame.ceiling_over(neighbour, floor.height).height - floor.height > mario_height;
    return has_room && can_stay(frame) && is_still_step(frame, step) ? kind : step.kind;
}

PedroSpot graded(const Queries& queries, PedroSpot gap) {
    const Frame inside{queries, gap.column.at(gap.floor_height)};
    if (inside.find_floor(inside.mario).surface != gap.floor) {
        return gap;
    }
    gap.y = gap.floor_height;
    if (!step_can_reach(inside, inside.mario)) {
        return gap;
    }
    gap.kind = PedroKind::step;
    for (const Column neighbour : gap.column.neighbours()) {
        if (const PedroKind kind = kind_from(queries, gap, neighbour); kind > gap.kind) {
            gap.kind = kind;
            gap.from = neighbour;
        }
    }
    return gap;
}

std::optional<PedroSpot> spot_at(const Queries& queries, Column column, sm64::SurfaceId floor) {
    std::vector<Floor> floors;
    Frame{queries, column.at(height_on(queries.world().surface(floor), column))}.all_floors(column, floors);
    const auto found = std::ranges::find(floors, floor, [](const Floor& one) { return one.hit.surface; });
    const auto gap = found == floors.end() ? std::nullopt : gap_over(queries, column, *found);
    return gap ? std::optional(graded(queries, *gap)) : std::nullopt;
}

PedroSpot expected_spot(const Queries& queries, Column column, sm64::SurfaceId floor, sm64::SurfaceId ceil) {
    const auto spot = spot_at(queries, column, floor);
    if (!spot || spot->ceil != ceil) {
        throw std::logic_error("the vectors found a pedro spot that the game's queries do not");
    }
    return *spot;
}

}  // namespace lockstep::scan
