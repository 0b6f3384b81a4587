// Reading machine code without running it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cpu/machine.hpp"

namespace lockstep::cpu {

struct Instruction {
    Address address;
    std::uint32_t size;
    std::string text;  ///< What does not decode is shown as data.
};

Instruction disassemble(const Machine& machine, Address address);

/// All code that can be reached from some entries, through calls too. Each list is sorted and without repeats.
struct Survey {
    std::vector<Address> branches;       ///< The conditional ones: each has two outcomes.
    std::vector<std::int64_t> integers;  ///< Constants that the code compares with, or loads or adds and so may.
    std::vector<float> floats;           ///< The same for the FPU, whether built in a register or read from a table.
};

/// Code at `exits` is left out. The targets of computed jumps are not found, unless they are among `entries` or in the
/// table of a MIPS compiler's `switch`.
Survey survey(const Machine& machine, std::span<const Address> entries, std::span<const Address> exits);

}  // namespace lockstep::cpu
