// What is taken from the game or a mod of it beside its code, and how it is tried.
#pragma once

#include <string>

#include "manic_miner/machine/memory_map.hpp"

namespace lockstep::games::manic_miner {

/// Throws Error, naming the thing and its address, if play would depend on what a world cannot hold.
Cavern load_cavern(ConstRam ram, u8 number);
/// A cavern goes by its number or by its name.
void offer_caverns(Rom& rom, std::vector<u8> memory);

/// Has the game's own code enter a few made-up caverns and play a frame in each. It must keep them where and how the
/// binding expects; what it then does with Willy is for the checks to compare.
void self_test(const Binding& binding);

}  // namespace lockstep::games::manic_miner
