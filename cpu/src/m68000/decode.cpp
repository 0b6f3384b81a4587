#include "m68000/decode.hpp"

#include <algorithm>
#include <string_view>

namespace lockstep::cpu::m68000 {
namespace {

// Sets of addressing modes, a bit for each Mode.
constexpr unsigned no_operand = 0;
constexpr unsigned any = 0xFFF;
constexpr unsigned data = 0xFFD;
constexpr unsigned data_in_place = 0x7FD;
constexpr unsigned alterable = 0x1FF;
constexpr unsigned data_alterable = 0x1FD;
constexpr unsigned memory_alterable = 0x1FC;
constexpr unsigned control = 0x7E4;
constexpr unsigned movem_source = 0x7EC;
constexpr unsigned movem_destination = 0x1F4;

constexpr unsigned sized = 0;  ///< The width is in bits 6 and 7.

/// What follows the opcode, ahead of its operand's words.
enum class Extra { nothing, word, immediate };

struct Encoding {
    std::uint32_t mask = 0;
    std::uint32_t match = 0;
    Operation operation;
    unsigned modes;
    unsigned width;
    Extra extra;

    constexpr Encoding(std::string_view bits, Operation named, unsigned allowed = no_operand, unsigned bytes = 2,
                       Extra following = Extra::nothing)
        : operation(named), modes(allowed), width(bytes), extra(following) {
        for (const char bit : bits) {
            if (bit != ' ') {
                mask = mask << 1U | (bit == '.' ? 0U : 1U);
                match = match << 1U | (bit == '1' ? 1U : 0U);
            }
        }
    }
};

using enum Operation;

// The first that fits, with its width and addressing mode, is the instruction.
constexpr std::array encodings{
    Encoding{"0000 00.0 0011 1100", logic_to_ccr, no_operand, 1, Extra::word},  // ori, andi
    Encoding{"0000 1010 0011 1100", logic_to_ccr, no_operand, 1, Extra::word},  // eori
    Encoding{"0000 00.0 0111 1100", logic_to_sr, no_operand, 2, Extra::word},
    Encoding{"0000 1010 0111 1100", logic_to_sr, no_operand, 2, Extra::word},
    Encoding{"0000 0..0 .... ....", with_immediate, data_alterable, sized, Extra::immediate},  // ori, andi, subi, addi
    Encoding{"0000 1010 .... ....", with_immediate, data_alterable, sized, Extra::immediate},  // eori
    Encoding{"0000 1100 .... ....", with_immediate, data_alterable, sized, Extra::immediate},  // cmpi
    Encoding{"0000 1000 00.. ....", bit_immediate, data_in_place, 1, Extra::word},
    Encoding{"0000 1000 .... ....", bit_immediate, data_alterable, 1, Extra::word},
    Encoding{"0000 ...1 ..00 1...", movep, no_operand, 2, Extra::word},
    Encoding{"0000 ...1 00.. ....", bit_register, data, 1},            // btst
    Encoding{"0000 ...1 .... ....", bit_register, data_alterable, 1},  // bchg, bclr, bset
    Encoding{"0001 .... .... ....", move, any, 1},
    Encoding{"0010 .... .... ....", move, any, 4},
    Encoding{"0011 .... .... ....", move, any, 2},
    Encoding{"0100 0000 11.. ....", move_from_sr, data_alterable},
    Encoding{"0100 0100 11.. ....", move_to_ccr, data},
    Encoding{"0100 0110 11.. ....", move_to_sr, data},
    Encoding{"0100 0000 .... ....", negx, data_alterable, sized},
    Encoding{"0100 0010 .... ....", clr, data_alterable, sized},
    Encoding{"0100 0100 .... ....", neg, data_alterable, sized},
    Encoding{"0100 0110 .... ....", complement, data_alterable, sized},
    Encoding{"0100 1000 00.. ....", nbcd, data_alterable, 1},
    Encoding{"0100 1000 0100 0...", swap},
    Encoding{"0100 1000 01.. ....", pea, control},
    Encoding{"0100 1000 1.00 0...", ext},
    Encoding{"0100 1000 1... ....", movem_to_memory, movem_destination, 2, Extra::word},
    Encoding{"0100 1100 1... ....", movem_to_registers, movem_source, 2, Extra::word},
    Encoding{"0100 1010 11.. ....", tas, data_alterable, 1},
    Encoding{"0100 1010 .... ....", tst, data_alterable, sized},
    Encoding{"0100 1110 0100 ....", trap},
    Encoding{"0100 1110 0101 0...", link, no_operand, 2, Extra::word},
    Encoding{"0100 1110 0101 1...", unlk},
    Encoding{"0100 1110 0110 ....", move_usp},
    Encoding{"0100 1110 0111 0000", reset},
    Encoding{"0100 1110 0111 0001", nop},
    Encoding{"0100 1110 0111 0010", stop, no_operand, 2, Extra::word},
    Encoding{"0100 1110 0111 0011", rte},
    Encoding{"0100 1110 0111 0101", rts},
    Encoding{"0100 1110 0111 0110", trapv},
    Encoding{"0100 1110 0111 0111", rtr},
    Encoding{"0100 1110 10.. ....", jsr, control},
    Encoding{"0100 1110 11.. ....", jmp, control},
    Encoding{"0100 ...1 10.. ....", chk, data},
    Encoding{"0100 ...1 11.. ....", lea, control},
    Encoding{"0101 .... 1100 1...", dbcc, no_operand, 2, Extra::word},
    Encoding{"0101 .... 11.. ....", scc, data_alterable, 1},
    Encoding{"0101 .... .... ....", quick, alterable, sized},
    Encoding{"0110 .... 0000 0000", branch, no_operand, 2, Extra::word},
    Encoding{"0110 .... .... ....", branch},
    Encoding{"0111 ...0 .... ....", moveq},
    Encoding{"1000 .... 11.. ....", divide, data},
    Encoding{"1000 ...1 0000 ....", sbcd, no_operand, 1},
    Encoding{"1100 ...1 0000 ....", abcd, no_operand, 1},
    Encoding{"1100 .... 11.. ....", multiply, data},
    Encoding{"1100 ...1 0100 ....", exg},
    Encoding{"1100 ...1 1000 1...", exg},
    Encoding{"1.00 ...0 .... ....", to_register, data, sized},                // or, and
    Encoding{"1.0. ...1 .... ....", from_register, memory_alterable, sized},  // or, sub, and, add
    Encoding{"1..1 ...0 11.. ....", to_address, any, 2},                      // suba, cmpa, adda
    Encoding{"1..1 ...1 11.. ....", to_address, any, 4},
    Encoding{"1..1 ...0 .... ....", to_register, any, sized},  // sub, cmp, add
    Encoding{"1001 ...1 ..00 ....", subx, no_operand, sized},
    Encoding{"1101 ...1 ..00 ....", addx, no_operand, sized},
    Encoding{"1011 ...1 ..00 1...", cmpm, no_operand, sized},
    Encoding{"1011 ...1 .... ....", from_register, data_alterable, sized},  // eor
    Encoding{"1110 00.. 11.. ....", shift_memory, memory_alterable},
    Encoding{"1110 01.. 11.. ....", rotate_memory, memory_alterable},
    Encoding{"1110 .... .... ....", shift_register, no_operand, sized},  // and rotates
};

Mode mode_of(std::uint32_t mode, std::uint32_t reg) {
    return static_cast<Mode>(std::min(mode < 7 ? mode : 7 + reg, static_cast<std::uint32_t>(Mode::none)));
}

Mode low_mode(std::uint32_t opcode) {
    return mode_of(opcode >> 3U & 7U, opcode & 7U);
}

Mode move_destination(std::uint32_t opcode) {
    return mode_of(opcode >> 6U & 7U, opcode >> 9U & 7U);
}

unsigned width_of(const Encoding& encoding, std::uint32_t opcode) {
    return encoding.width == sized ? 1U << (opcode >> 6U & 3U) : encoding.width;
}

bool allows(unsigned modes, Mode mode, unsigned width) {
    return (modes >> static_cast<unsigned>(mode) & 1U) != 0 && !(mode == Mode::address && width == 1);
}

bool fits(const Encoding& encoding, std::uint32_t opcode) {
    if ((opcode & encoding.mask) != encoding.match || opcode >= 0xF000) {
        return false;
    }
    const unsigned width = width_of(encoding, opcode);
    return width <= 4 && (encoding.modes == no_operand || allows(encoding.modes, low_mode(opcode), width)) &&
           (encoding.operation != move || allows(alterable, move_destination(opcode), width));
}

const Encoding* encoding_of(std::uint32_t opcode) {
    const auto* found = std::ranges::find_if(encodings, [&](const Encoding& each) { return fits(each, opcode); });
    return found == encodings.end() ? nullptr : found;
}

unsigned extension_size(Mode mode, unsigned width) {
    switch (mode) {
        case Mode::immediate: return std::max(width, 2U);
        case Mode::absolute_long: return 4;
        default: return mode >= Mode::displaced ? 2 : 0;
    }
}

Constant immediate_at(const Memory& memory, Address address, unsigned width) {
    return {peek(memory, width == 1 ? address + 1 : address, width), width * 8};
}

std::optional<Address> fixed_address(const Memory& memory, const Operand& operand) {
    const std::uint32_t word = sign_extend(peek(memory, operand.extension, 2), 16);
    switch (operand.mode) {
        case Mode::absolute_word: return word;
        case Mode::absolute_long: return peek(memory, operand.extension, 4);
        case Mode::pc_displaced: return operand.extension + word;
        default: return std::nullopt;
    }
}

void find_flow(const Memory& memory, Address address, Decoded& decoded) {
    Flow& flow = decoded.flow;
    const std::uint32_t test = decoded.opcode >> 8U & 15U;
    switch (decoded.operation) {
        case branch:
        case dbcc:
            flow.target =
                address + 2 +
                (flow.size == 2 ? sign_extend(decoded.opcode, 8) : sign_extend(peek(memory, address + 2, 2), 16));
            flow.conditional = test >= (decoded.operation == branch ? 2 : 1) && flow.target != address + flow.size;
            flow.continues = decoded.operation == dbcc || test != 0;
            break;
        case jmp:
        case jsr:
            flow.target = fixed_address(memory, decoded.operands[0]);
            flow.continues = decoded.operation == jsr;
            break;
        case rts:
        case rte:
        case rtr:
        case stop:
        case trap: flow.continues = false; break;
        default: break;
    }
}

}  // namespace

Form form_of(std::uint32_t opcode) {
    const Encoding* encoding = encoding_of(opcode);
    return encoding == nullptr ? Form{illegal, 0} : Form{encoding->operation, width_of(*encoding, opcode)};
}

Decoded decode(const Memory& memory, Address address) {
    Decoded decoded{.opcode = peek(memory, address, 2)};
    const std::uint32_t opcode = decoded.opcode;
    const Encoding* encoding = encoding_of(opcode);
    if (encoding == nullptr) {
        decoded.flow = {.size = 2, .valid = false, .continues = false};
        return decoded;
    }
    decoded.operation = encoding->operation;
    decoded.width = width_of(*encoding, opcode);

    Address next = address + 2;
    if (encoding->extra == Extra::immediate) {
        decoded.constant = immediate_at(memory, next, decoded.width);
        next += extension_size(Mode::immediate, decoded.width);
    } else if (encoding->extra == Extra::word) {
        next += 2;
    }
    if (encoding->modes != no_operand) {
        decoded.operands[0] = {low_mode(opcode), opcode & 7U, next};
        if (low_mode(opcode) == Mode::immediate) {
            decoded.constant = immediate_at(memory, next, decoded.width);
        }
        next += extension_size(low_mode(opcode), decoded.width);
    }
    if (decoded.operation == move) {
        decoded.operands[1] = {move_destination(opcode), opcode >> 9U & 7U, next};
        next += extension_size(move_destination(opcode), decoded.width);
    } else if (decoded.operation == moveq) {
        decoded.constant = {opcode & 0xFFU, 8};
    } else if (decoded.operation == quick) {
        decoded.constant = {((opcode >> 9U) + 7) % 8 + 1, 8};
    }
    decoded.flow.size = next - address;
    find_flow(memory, address, decoded);
    return decoded;
}

}  // namespace lockstep::cpu::m68000
