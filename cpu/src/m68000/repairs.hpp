// The 68000 instructions that the interpreter runs, because Unicorn gets them wrong. docs/cpus.md gives each reason.
#pragma once

#include "m68000/decode.hpp"

namespace lockstep::cpu::m68000 {

bool needs_repair(const Memory& memory, Address address, const Decoded& decoded);

/// `divs` or `divu` by a data register. These need repair only if they overflow or divide by zero.
constexpr bool is_register_division(std::uint32_t opcode) {
    return (opcode & 0xF0F8U) == 0x80C0;
}
bool is_ordinary_division(std::uint32_t opcode, const Registers& registers);

}  // namespace lockstep::cpu::m68000
