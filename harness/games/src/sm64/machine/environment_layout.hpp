// Puts a scene's Environment where the game's code looks for it. It is laid anew for each frame, since it is data: what
// Mario did to an object on the last frame does not last.
#pragma once

#include "program.hpp"

namespace lockstep::games::sm64 {

/// Throws Error for what the game has no room for.
void require_room(const port::Environment& around);

/// The area's warps and whirlpools, the save file, the camera's word, and the signals in Mario's object.
void lay_area(cpu::Memory& memory, const Symbols& symbols, const port::Environment& around);

/// The object that Mario stands on. It is at rest unless the scene says how it moves.
void lay_platform(cpu::Memory& memory, cpu::Address at, const port::Environment& around);

/// As the search for contacts finds them, in the game's lists. Throws Skipped if the build lacks a breed's behaviour.
void lay_actors(cpu::Memory& memory, const Symbols& symbols, const port::Environment& around);

/// From there to where Mario's update finds them.
void move_actors(cpu::Memory& memory, const port::Environment& around);

}  // namespace lockstep::games::sm64
