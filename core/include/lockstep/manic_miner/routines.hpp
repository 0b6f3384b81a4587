// The parts of a frame that can be checked against machine code on their own. `step` calls these very functions.
#pragma once

#include "lockstep/manic_miner/state.hpp"
#include "lockstep/manic_miner/world.hpp"

namespace lockstep::manic_miner {

enum class Exit {
    returned,
    death,  ///< Willy is killed, and the rest of the frame's logic is skipped.
    out_of_scope,
};

/// The last row that Willy's cell may be in. Only walking off the right side again and again takes him below row 15.
inline constexpr u8 last_row_in_scope = 28;

/// Jumps or falls, crumbles the floor, reads the buttons and steps sideways. The original is at 35515.
/// `working` is this frame's copy of `state.lasting`.
Exit move_willy(State& state, Screen& working, const World& world, Buttons buttons);

}  // namespace lockstep::manic_miner
