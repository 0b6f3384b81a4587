// A part of a cell, with the floors and ceilings that could make an invisible wall in it.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "sm64/scan/facet.hpp"
#include "sm64/scan/queries.hpp"

namespace lockstep::scan {

class Tile {
public:
    /// The longest side that `suspects` takes.
    static constexpr int small_side = 32;

    /// `floors` reach one column beyond `area`, and so may be of several cells. Each list is in the game's order.
    Tile(const Area& area, std::vector<Piece> floors, std::vector<Piece> ceilings);

    const Area& area() const { return area_; }
    std::size_t piece_count() const { return floors_.size() + ceilings_.size(); }
    Tile part(const Area& area) const;

    /// Geometry alone shows that it has no invisible wall.
    bool is_clear() const { return ceilings_.empty() && !may_have_holes_; }

    /// Every column that is an invisible wall, and few others. Nothing if too many objects come and go in it.
    std::optional<std::vector<Column>> suspects(const Queries& queries) const;

private:
    void add_suspects(const Queries& queries, std::span<const Piece> floors, std::span<const Piece> ceilings,
                      std::vector<Column>& columns) const;
    void drop_hidden_floors();
    void drop_covered_ceilings(Interval tops);

    Area area_;
    std::vector<Piece> floors_;
    std::vector<Piece> ceilings_;
    std::set<const sm64::Object*> unsteady_;  ///< Solid for Mario on only some of the floors.
    bool irregular_ = false;  ///< Some floor is intangible, or at a height from which queries may not return it.
    bool may_have_holes_ = false;
};

}  // namespace lockstep::scan
