// What makes a column a pedro spot or an invisible wall.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "sm64/scan/finders.hpp"
#include "sm64/scan/queries.hpp"

namespace lockstep::scan {

// Pedro spots. Mario is in the column, or enters it from a neighbour, at the floor's height; that decides which objects
// are solid.

inline constexpr float mario_height = 160;

/// The spot of one column that a floor makes, as a `gap` whose `y` is `found_from`; nothing if it makes none.
std::optional<PedroSpot> gap_over(const Queries& queries, Column column, const Floor& floor);

/// Gives a gap its kind, its `y` and its `from`.
PedroSpot graded(const Queries& queries, PedroSpot gap);

/// Both steps, for a floor that need not be in the column.
std::optional<PedroSpot> spot_at(const Queries& queries, Column column, sm64::SurfaceId floor);

/// The same, where the vectors found a gap.
PedroSpot expected_spot(const Queries& queries, Column column, sm64::SurfaceId floor, sm64::SurfaceId ceil);

/// The wall pushes of an air step leave the point where it is.
bool step_can_reach(const Frame& frame, const sm64::Vec3& pos);

/// The kind that a neighbouring column gives to a `step` or better, or its own if that is no lower.
PedroKind kind_from(const Queries& queries, const PedroSpot& step, Column neighbour);

/// Whether a column of that kind would be a better witness.
inline bool would_replace(const PedroSpot& witness, Column column, PedroKind kind) {
    return kind != witness.kind ? kind > witness.kind : column.comes_before(witness.column);
}

// Invisible walls. Mario is on the highest floor of a neighbour; that decides which objects are solid.

/// The highest floors to stand on, in a column and in its neighbours.
struct Tops {
    sm64::SurfaceHit own;
    std::array<sm64::SurfaceHit, 4> beside;
};

/// Each has a count of one column.
std::vector<InvisibleWall> walls_at(const Queries& queries, Column column, const Tops& tops);
std::vector<InvisibleWall> walls_at(const Queries& queries, Column column);

}  // namespace lockstep::scan
