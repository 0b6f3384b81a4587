// Plays a cavern of Manic Miner, exactly as the Bug-Byte release does.
//
//     State state = start(world);
//     while (state.outcome == Outcome::alive && step(state, world, {.right = true}) == Status::ok) { ... }
#pragma once

#include "lockstep/guest/outcome.hpp"
#include "lockstep/manic_miner/state.hpp"
#include "lockstep/manic_miner/world.hpp"

namespace lockstep::manic_miner {

/// Here `Outcome` is what has become of Willy, which is part of the state.
using Status = guest::Outcome;

/// The state on entering the cavern.
State start(const World& world);

/// One pass of the main loop. Once Willy has died or left, it does nothing.
/// Gives `ok`, or `out_of_scope` with the state left part-way through the frame.
Status step(State& state, const World& world, Buttons buttons);

/// Bit n is set while item n is still there.
u8 items_mask(const State& state);
void set_items_mask(State& state, const World& world, u8 mask);

/// The Kong Beast's switches that are flipped: 1 the left, 2 the right. The game keeps this in their pixels.
u8 switches(const State& state, const World& world);
void set_switches(State& state, const World& world, u8 flipped);

}  // namespace lockstep::manic_miner
