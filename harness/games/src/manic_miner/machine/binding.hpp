// Manic Miner on a Z80: our stub, or the user's copy of the game.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "manic_miner/game.hpp"

namespace lockstep::games::manic_miner {

/// The fields and `move_willy`, with no code yet.
Binding bind_move_willy(cpu::Address entry, cpu::Address death);

/// Whole frames, on the game's own main loop as far as `end`.
FrameBinding bind_main_loop(bool host_copies_buffers, cpu::Address end);

/// A recognised game with its display, sound and music left in: the baseline for what skipping them gains.
Binding with_nothing_skipped(Binding binding);

}  // namespace lockstep::games::manic_miner
