// The "Jumping" chapter of Tonypa's (Tonu Paldra's) tile-based tutorials for Flash. It follows the text of that
// tutorial, not a recording of a program. The tutorial's numbers are doubles, which stay whole for whole sizes.
#pragma once

#include <string>
#include <vector>

#include "lockstep/guest/integers.hpp"

namespace lockstep::tonypa {

inline constexpr i32 tile_size = 30;
inline constexpr char solid_tile = '#';

struct World {
    std::vector<std::string> rows;  ///< A character a tile, from the top left. All around them is solid.
};

/// The hero covers x - half_width to x + half_width - 1, and likewise in y, which grows downward.
struct State {
    i32 x = 0;
    i32 y = 0;
    i32 half_width = 0;
    i32 half_height = 0;
    i32 y_speed = 0;
    bool airborne = false;

    bool operator==(const State&) const = default;
};

struct Buttons {
    bool left = false;
    bool right = false;
    bool jump = false;
};

/// In tile (2, 1) with his feet on its lower edge, whether or not there is a floor. The tutorial takes his size from
/// the artwork, so the defaults are ours.
State start(i32 half_width = 10, i32 half_height = 10);

void step(State& state, const World& world, Buttons buttons);

}  // namespace lockstep::tonypa
