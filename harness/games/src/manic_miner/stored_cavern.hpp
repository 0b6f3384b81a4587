// Reads the twenty caverns out of the game or a mod of it.
#pragma once

#include <string>

#include "manic_miner/memory_map.hpp"

namespace lockstep::games::manic_miner {

/// Throws Error, naming the thing and its address, if play would depend on what a world cannot hold.
Cavern load_cavern(ConstRam ram, u8 number);
std::string cavern_name(ConstRam ram, u8 number);

}  // namespace lockstep::games::manic_miner
