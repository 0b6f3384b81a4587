// One binding for our stub and for the real code.
#pragma once

#include "program.hpp"

namespace lockstep::games::sm64 {

/// Has the routines whose symbols the program has, and whole frames if it has animations.
/// Throws Error if it lacks a symbol that those need.
Binding bind(Program program);

/// The part of `bind` that adds whole frames.
void bind_frames(Binding& binding, const Program& program);

/// Loads a small world and queries it. Throws Error, saying what was amiss, unless the build keeps the original's
/// terrain format and structures. Other constants than the original's pass.
void self_test(const Rom& rom);

}  // namespace lockstep::games::sm64
