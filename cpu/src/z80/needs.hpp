// How much of the host's attention each Z80 opcode needs.
#pragma once

#include <array>

#include "z80/decode.hpp"

namespace lockstep::cpu::z80 {

inline constexpr std::uint8_t halt = 0x76;

/// For an opcode that goes straight on, the host only adds its size to PC.
enum class Need : std::uint8_t { one_byte = 1, two_bytes, three_bytes, next_address, outcome, second_byte, care };

constexpr Need need_of(std::uint32_t code) {
    if (code == bits_prefix || is_index_prefix(code)) {
        return Need::second_byte;
    }
    if (code == extended_prefix || code == halt || (code & 0xF7U) == 0x37) {  // scf, ccf
        return Need::care;
    }
    if (is_conditional(code)) {
        return Need::outcome;
    }
    const bool is_restart = (code & 0xC7U) == 0xC7;
    if (is_restart || code == 0x18 || code == 0xC3 || code == 0xC9 || code == 0xCD ||
        code == 0xE9) {  // jr, jp, ret, call
        return Need::next_address;
    }
    if ((code & 0xCFU) == 0x01 || (code & 0xE7U) == 0x22) {  // ld rr,nn; ld to or from (nn)
        return Need::three_bytes;
    }
    const bool has_byte = (code & 0xC7U) == 0x06 || (code & 0xC7U) == 0xC6 || (code & 0xF7U) == 0xD3;
    return has_byte ? Need::two_bytes : Need::one_byte;
}

inline constexpr std::array<Need, 256> needs = [] {
    std::array<Need, 256> table{};
    for (std::uint32_t code = 0; code < table.size(); ++code) {
        table[code] = need_of(code);
    }
    return table;
}();

constexpr Need need_after(std::uint8_t prefix, std::uint8_t code) {
    if (prefix == bits_prefix) {
        return Need::two_bytes;
    }
    return needs[code] <= Need::next_address ? Need::next_address : Need::care;
}

}  // namespace lockstep::cpu::z80
