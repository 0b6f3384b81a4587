// The arithmetic of the repaired 68000 instructions, with the flags that the manual calls undefined.
#pragma once

#include <cstdint>

namespace lockstep::cpu::m68000 {

struct Computed {
    std::uint32_t value;
    std::uint32_t flags;  ///< The whole condition code register.
};

// On bytes. `flags` are those from before the instruction.
Computed add_decimal(std::uint32_t to, std::uint32_t added, std::uint32_t flags);
Computed subtract_decimal(std::uint32_t from, std::uint32_t taken, std::uint32_t flags);
Computed add_extended(std::uint32_t to, std::uint32_t added, std::uint32_t flags);
Computed subtract_extended(std::uint32_t from, std::uint32_t taken, std::uint32_t flags);

Computed shift_word(std::uint32_t word, bool left, bool arithmetic);

/// The remainder over the quotient; after an overflow, the dividend. `divisor` is not zero.
Computed divide_by_word(std::uint32_t dividend, std::uint32_t divisor, bool is_signed, std::uint32_t flags);

/// One of the sixteen conditions, as numbered in an opcode.
bool holds(std::uint32_t condition, std::uint32_t flags);

}  // namespace lockstep::cpu::m68000
