// What the machine and the survey must know of the Z80's instruction set.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "flow.hpp"

namespace lockstep::cpu::z80 {

inline constexpr std::uint8_t bits_prefix = 0xCB;
inline constexpr std::uint8_t extended_prefix = 0xED;

constexpr bool is_index_prefix(std::uint32_t byte) {
    return byte == 0xDD || byte == 0xFD;
}

/// djnz, and jr, ret, jp and call with a condition.
constexpr bool is_conditional(std::uint32_t opcode) {
    return opcode == 0x10 || (opcode & 0xE7U) == 0x20 || (opcode & 0xC5U) == 0xC0 || (opcode & 0xC7U) == 0xC4;
}

/// `prefix` is the last one, or 0.
bool sets_flags(std::uint8_t prefix, std::uint8_t opcode);

struct Decoded {
    std::string text;
    std::optional<Constant> constant;
    Flow flow;
};

Decoded decode(const Memory& memory, Address address);

}  // namespace lockstep::cpu::z80
