// The 68000's instruction set: which words are instructions, how long they are, and which Unicorn gets wrong.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "flow.hpp"

namespace lockstep::cpu::m68000 {

/// Only instructions that something here treats specially have a name.
enum class Operation : std::uint8_t {
    other,
    illegal,
    abcd,
    sbcd,
    nbcd,
    addx_memory,
    subx_memory,
    quick,
    bit_immediate,
    branch,
    chk,
    dbcc,
    divs,
    divu,
    jmp,
    jsr,
    logic_to_sr,
    move,
    move_from_sr,
    move_to_sr,
    move_usp,
    movem_to_registers,
    moveq,
    reset,
    rte,
    rtr,
    rts,
    shift_memory,
    stop,
    trap,
    trapv,
    unlk,
};

/// Addressing modes, numbered as in an opcode; those of mode 7 follow on by their register field.
enum class Mode : std::uint8_t {
    data,
    address,
    indirect,
    increment,
    decrement,
    displaced,
    indexed,
    absolute_word,
    absolute_long,
    pc_displaced,
    pc_indexed,
    immediate,
    none,
};

struct Operand {
    Mode mode = Mode::none;
    unsigned reg = 0;
    Address extension = 0;  ///< Where its own words start.
};

struct Decoded {
    std::uint32_t opcode = 0;
    Operation operation = Operation::illegal;
    unsigned width = 0;               ///< Of the data, in bytes.
    std::array<Operand, 2> operands;  ///< The one in the low six bits, and the destination of a `move`.
    std::optional<Constant> constant;
    Flow flow;
};

Decoded decode(const Memory& memory, Address address);

}  // namespace lockstep::cpu::m68000
