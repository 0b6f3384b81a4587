// What `lockstep disasm` prints.
#pragma once

#include <span>
#include <string>

#include "sides/watcher.hpp"

namespace lockstep::report {

struct Disassembly {
    const Game* game;
    const Routine* routine;
    const Side* side;
    Observation seen;
};

std::string disasm_text(std::span<const Disassembly> routines);
std::string disasm_json(std::span<const Disassembly> routines);

}  // namespace lockstep::report
