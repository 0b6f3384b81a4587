// Manic Miner on a Z80: our stub, or the user's copy of the game.
#pragma once

#include "manic_miner/machine/memory_map.hpp"

namespace lockstep::games::manic_miner {

/// The fields and `move_willy`, with no code yet.
Binding bind_move_willy(cpu::Address entry, cpu::Address death);

/// Whole frames, on the game's own main loop as far as `end`.
FrameBinding bind_main_loop(bool host_copies_buffers, cpu::Address end);

/// A recognised game with its display, sound and music left in: the baseline for what skipping them gains.
Binding with_nothing_skipped(Binding binding);

/// Throws Error, naming the thing and its address, if play would depend on what a world cannot hold.
Cavern load_cavern(ConstRam ram, u8 number);
/// A cavern goes by its number or by its name.
void offer_caverns(Rom& rom, std::vector<u8> memory);

}  // namespace lockstep::games::manic_miner
