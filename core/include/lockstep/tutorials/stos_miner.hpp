// The jump of Neil Halliday's "Let's Remake Manic Miner", episode 5, in STOS BASIC. It follows the text of that
// tutorial, not a recording of a program. There is no terrain, only a lower limit to y.
#pragma once

#include "lockstep/guest/integers.hpp"
#include "lockstep/guest/outcome.hpp"

namespace lockstep::stos_miner {

inline constexpr i32 floor_y = 80;
inline constexpr i32 screen_width = 320;
inline constexpr i32 last_angle = 180;

enum class Facing : u8 { right, left };

struct State {
    i32 x = 16;
    i32 y = floor_y;  ///< As shown. It grows downward.
    i32 height = 0;   ///< How far the jump shows him above his real y.
    Facing facing = Facing::right;
    i32 speed = 0;
    i32 fall_speed = 0;
    bool jumping = false;  ///< Otherwise he is falling, which includes standing.
    i32 angle = 0;         ///< How far through the jump he is, in degrees.

    bool operator==(const State&) const = default;
};

struct Buttons {
    bool left = false;
    bool right = false;
    bool jump = false;
};

using Status = guest::Outcome;

/// One vertical blank. Gives `ok`, or `trap` where the BASIC program would stop with an index out of range.
Status step(State& state, Buttons buttons);

/// Which of the four walking pictures is shown.
i32 walk_picture(const State& state);

}  // namespace lockstep::stos_miner
