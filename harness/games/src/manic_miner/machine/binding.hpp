// Manic Miner on a Z80: our stub, or the user's copy of the game.
#pragma once

#include "manic_miner/machine/memory_map.hpp"

namespace lockstep::games::manic_miner {

/// The fields and `move_willy`, with no code yet.
Binding bind_move_willy(cpu::Address entry, cpu::Address death);

/// Whole frames, on the game's own main loop as far as `end`.
FrameBinding bind_main_loop(bool host_copies_buffers, cpu::Address end);

/// What a port reads while those buttons are held, on a Kempston joystick or else on O, P and SPACE.
u8 port_reading(u16 port, port::Buttons held, bool on_joystick);

/// For a refusal: `another program`, or which Manic Miner it is.
std::string name_program(ConstRam ram);
/// What play changes of the program: its variables, one self-modified byte, and the unused space around the stack.
inline constexpr std::array<Extent, 6> changed_by_play{
    {{at::variables, 512}, {at::cavern_number, 1}, {33819, 20}, {at::lives, 7}, {35484, 1}, {at::end_of_code, 2485}}};

/// A recognised game with its display, sound and music left in: the baseline for what skipping them gains.
Binding with_nothing_skipped(Binding binding);

/// Throws Error, naming the thing and its address, if play would depend on what a world cannot hold.
Cavern load_cavern(ConstRam ram, u8 number);
/// The same as a world, named for the cavern. It also throws Error for what a world file may not hold.
World import_cavern(ConstRam ram, u8 number);
/// A cavern goes by its number or by its name.
void offer_caverns(Rom& rom, std::vector<u8> memory);

}  // namespace lockstep::games::manic_miner
