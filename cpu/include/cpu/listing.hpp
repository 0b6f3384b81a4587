// The instructions that a survey walks, one by one.
#pragma once

#include <span>
#include <vector>

#include "cpu/machine.hpp"

namespace lockstep::cpu {

struct Listed {
    Address address;
    std::uint32_t constant = 0;  ///< Its immediate operand, on the 68000 and the Z80.
    unsigned constant_bits = 0;  ///< 0 if it has none.
};

/// In the order of their addresses. The arguments are those of `survey`.
std::vector<Listed> reachable_code(const Machine& machine, std::span<const Address> entries,
                                   std::span<const Address> exits);

}  // namespace lockstep::cpu
