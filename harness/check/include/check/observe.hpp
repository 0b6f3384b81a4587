// Watches a routine's machine code over generated cases. The side must run machine code, and the routine is no `frame`.
#pragma once

#include "sides/watcher.hpp"

namespace lockstep {

/// `lockstep disasm`
Observation observe(const Game& game, const Routine& routine, const Side& side, std::uint64_t seed);

/// For code that nobody has written aims for: what a short run shows. Throws Error if that is an unbound input.
cpu::Survey survey_by_running(const Game& game, const Routine& routine, const Side& side, std::uint64_t seed);

}  // namespace lockstep
