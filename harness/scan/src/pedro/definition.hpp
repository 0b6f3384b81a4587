// What makes a column a pedro spot, and of which kind.
#pragma once

#include <optional>

#include "queries.hpp"
#include "scan/finders.hpp"

namespace lockstep::scan {

inline constexpr float mario_height = 160;

/// The spot of one column that a floor makes, as a `gap` whose `y` is `found_from`; nothing if it makes none.
std::optional<PedroSpot> gap_over(const Queries& queries, Column column, const Queries::Floor& floor);

/// Gives a gap its kind, its `y` and its `from`.
PedroSpot graded(const Queries& queries, PedroSpot gap);

/// Both steps, for a floor that need not be in the column.
std::optional<PedroSpot> spot_at(const Queries& queries, Column column, sm64::SurfaceId floor);

/// The wall pushes of an air step leave the point where it is.
bool step_can_reach(const Queries& queries, const sm64::Vec3& pos);

/// The kind that a neighbouring column gives to a `step` at `height`, or `so_far` if that is no lower.
PedroKind kind_from(const Queries& queries, Column neighbour, sm64::Float height, PedroKind so_far);

}  // namespace lockstep::scan
