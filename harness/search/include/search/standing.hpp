// How routes are ranked.
#pragma once

#include <compare>
#include <cstddef>
#include <limits>

namespace lockstep::search {

/// Less is better.
struct Cost {
    double distance = 0;  ///< From the goal.
    double rest = 0;      ///< Short of the goal, the game's measure. At it, the value to minimise.

    bool reached() const { return distance == 0; }
    friend auto operator<=>(const Cost&, const Cost&) = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

struct Standing {
    Cost cost{std::numeric_limits<double>::infinity()};
    std::size_t depth = 0;

    bool beats(const Standing& other) const { return cost < other.cost || (cost == other.cost && depth < other.depth); }
};

}  // namespace lockstep::search
