// Plays a cavern of Manic Miner, exactly as the Bug-Byte release does.
//
//     State state = start(world);
//     while (state.outcome == Outcome::alive && step(state, world, {.right = true}) == Status::ok) { ... }
#pragma once

#include "lockstep/manic_miner/state.hpp"
#include "lockstep/manic_miner/world.hpp"

namespace lockstep::manic_miner {

enum class Status {
    ok,
    /// The original would now use memory that is not part of the cavern. The state is left part-way through the frame.
    out_of_scope,
};

/// The state on entering the cavern.
State start(const World& world);

/// One pass of the main loop. Once Willy has died or left, it does nothing.
Status step(State& state, const World& world, Buttons buttons);

/// Bit n is set while item n is still there.
u8 items_mask(const State& state);
void set_items_mask(State& state, const World& world, u8 mask);

/// The Kong Beast's switches that are flipped: 1 the left, 2 the right. The game keeps this in their pixels.
u8 switches(const State& state, const World& world);
void set_switches(State& state, const World& world, u8 flipped);

}  // namespace lockstep::manic_miner
