// The routines that the host runs in place of the game's, since they need hardware or threads that are not here.
#pragma once

#include "processor.hpp"

namespace lockstep::games::sm64 {

struct Hardware {
    Processor& processor;
    std::span<const std::uint8_t> rom;
    std::array<std::uint8_t, 512> eeprom{};
    std::uint64_t budget = 0;  ///< What is left of the frame's instructions.
};

struct Replacement {
    Symbol routine;
    /// Gives v0. Throws std::out_of_range if the game passes it what is not memory.
    std::uint32_t (*run)(Hardware& hardware);
};

std::vector<Replacement> replacements(Emulator emulator);

}  // namespace lockstep::games::sm64
