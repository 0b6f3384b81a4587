#include "m68000/repairs.hpp"

#include "m68000/arithmetic.hpp"

namespace lockstep::cpu::m68000 {

bool needs_repair(const Memory& memory, Address address, const Decoded& decoded) {
    using enum Operation;
    const bool low_is_a7 = (decoded.opcode & 7U) == 7;
    switch (decoded.operation) {
        case abcd:
        case chk:
        case divide:
        case illegal:
        case logic_to_sr:
        case move_from_sr:
        case move_to_sr:
        case move_usp:
        case nbcd:
        case reset:
        case rte:
        case rtr:
        case sbcd:
        case shift_memory:
        case stop:
        case trap:
        case trapv: return true;
        case addx:
        case subx:
            return decoded.width == 1 && (decoded.opcode & 8U) != 0 && (low_is_a7 || (decoded.opcode >> 9U & 7U) == 7);
        case jsr: return low_is_a7 && decoded.operands[0].mode == Mode::indirect;
        case unlk: return low_is_a7;
        case branch:
        case dbcc: return (decoded.flow.target.value_or(0) & 1U) != 0;
        case movem_to_registers: return peek(memory, address + 2, 2) == 0;
        default: return false;
    }
}

bool is_ordinary_division(std::uint32_t opcode, const Registers& registers) {
    const std::uint32_t divisor = registers[opcode & 7U] & 0xFFFFU;
    return divisor != 0 &&
           (divide_by_word(registers[opcode >> 9U & 7U], divisor, (opcode & 0x100U) != 0, 0).flags & overflow) == 0;
}

}  // namespace lockstep::cpu::m68000
