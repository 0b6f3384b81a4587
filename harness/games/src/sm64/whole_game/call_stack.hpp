// The calls that a stopped thread is in, from its code alone.
#pragma once

#include <vector>

#include "cpu/memory.hpp"
#include "formats/movies/savestate.hpp"

namespace lockstep::games::sm64 {

using movies::ThreadContext;

struct OpenCall {
    cpu::Address routine;
    ThreadContext after;  ///< The caller's stack pointer, saved registers and pc, were the routine to return at once.
};

/// From the innermost call outward, for as far as the code is a compiler's and leads to a return.
std::vector<OpenCall> open_calls(const cpu::Memory& ram, const ThreadContext& thread);

/// Whether the code from `first` up to `end` has a call of the routine.
bool has_call(const cpu::Memory& ram, cpu::Address first, cpu::Address end, cpu::Address routine);

}  // namespace lockstep::games::sm64
