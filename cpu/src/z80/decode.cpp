#include "z80/decode.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <z80ex/z80ex_dasm.h>

namespace lockstep::cpu::z80 {
namespace {

void find_flow(const Memory& memory, Address opcode_at, Address next, Flow& flow) {
    const std::uint32_t opcode = peek(memory, opcode_at, 1);
    if (opcode == 0x10 || opcode == 0x18 || (opcode & 0xE7U) == 0x20) {
        flow.target = (next + sign_extend(peek(memory, opcode_at + 1, 1), 8)) & 0xFFFFU;
    } else if (opcode == 0xC3 || opcode == 0xCD || (opcode & 0xC7U) == 0xC2 || (opcode & 0xC7U) == 0xC4) {
        flow.target = peek(memory, opcode_at + 1, 2);
    } else if ((opcode & 0xC7U) == 0xC7) {
        flow.target = opcode & 0x38U;
    }
    const bool returns =
        opcode == 0xC9 || (opcode == extended_prefix && (peek(memory, opcode_at + 1, 1) & 0xC7U) == 0x45);
    flow.continues = !returns && opcode != 0x18 && opcode != 0xC3 && opcode != 0xE9;
    flow.conditional = is_conditional(opcode) && flow.target != next;
}

/// An immediate is always the end of its instruction.
std::optional<Constant> find_constant(const Memory& memory, std::uint32_t opcode, Address next) {
    if ((opcode & 0xC7U) == 0x06 || (opcode & 0xC7U) == 0xC6) {  // ld r,n; add a,n to cp n
        return Constant{peek(memory, next - 1, 1), 8};
    }
    if ((opcode & 0xCFU) == 0x01) {  // ld rr,nn
        return Constant{peek(memory, next - 2, 2), 16};
    }
    return std::nullopt;
}

}  // namespace

bool sets_flags(std::uint8_t prefix, std::uint8_t opcode) {
    const unsigned quarter = opcode >> 6U;
    const unsigned column = opcode & 7U;
    if (prefix == bits_prefix) {
        return quarter < 2;
    }
    if (prefix == extended_prefix) {
        const bool special = opcode == 0x57 || opcode == 0x5F || opcode == 0x67 || opcode == 0x6F;  // ld a,i to rld
        return special || (quarter == 1 && column % 2 == 0 && column != 6) || (opcode & 0xE4U) == 0xA0;
    }
    if (quarter == 0) {
        return column == 4 || column == 5 || column == 7 || (opcode & 0xFU) == 9;
    }
    return quarter == 2 || (quarter == 3 && column == 6);
}

Decoded decode(const Memory& memory, Address address) {
    const auto read = [](Z80EX_WORD at, void* from) {
        return static_cast<Z80EX_BYTE>(peek(**static_cast<const Memory**>(from), at, 1));
    };
    const Memory* source = &memory;
    std::array<char, 64> text{};
    int t_states = 0;
    int t_states_taken = 0;
    const int size = z80ex_dasm(text.data(), text.size(), 0, &t_states, &t_states_taken, read,
                                static_cast<Z80EX_WORD>(address), &source);

    Decoded decoded{.text = text.data(), .flow = {.size = static_cast<std::uint32_t>(std::max(size, 1))}};
    std::ranges::transform(decoded.text, decoded.text.begin(),
                           [](unsigned char c) { return c == '#' ? '$' : static_cast<char>(std::tolower(c)); });
    const Address opcode_at = address + (size > 1 && is_index_prefix(peek(memory, address, 1)) ? 1 : 0);
    const Address next = (address + decoded.flow.size) & 0xFFFFU;
    find_flow(memory, opcode_at, next, decoded.flow);
    decoded.constant = find_constant(memory, peek(memory, opcode_at, 1), next);
    return decoded;
}

}  // namespace lockstep::cpu::z80
