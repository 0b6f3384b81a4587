// A step's four queries in one visit to the index.
#pragma once

#include <array>

#include "lockstep/sm64/observer.hpp"

namespace lockstep::sm64 {

struct WallProbe {
    float height;
    float radius;
};

/// In the order in which they push. Their numbers are whole: heights from 0 to 150, and radii of at most 50.
using Probes = std::array<WallProbe, 2>;

/// The ceiling is looked up from this far above the floor.
inline constexpr float ceiling_search_height = 80;

namespace detail {

/// Does what `survey` does from `around.pos`, with the first push's wall as the lower. If the index has no quick
/// answer, it returns false and leaves the position alone.
bool survey_by_index(const WorldView& world, Surroundings& around, const Probes& probes, bool vanish_cap);

}  // namespace detail
}  // namespace lockstep::sm64
