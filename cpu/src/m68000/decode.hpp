// The 68000's instruction set: which words are instructions, and how long they are.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "flow.hpp"

namespace lockstep::cpu::m68000 {

/// Instructions that differ only in their arithmetic share a name.
enum class Operation : std::uint8_t {
    illegal,
    abcd,
    addx,
    bit_immediate,
    bit_register,
    branch,
    chk,
    clr,
    cmpm,
    complement,
    dbcc,
    divide,
    exg,
    ext,
    from_register,
    jmp,
    jsr,
    lea,
    link,
    logic_to_ccr,
    logic_to_sr,
    move,
    move_from_sr,
    move_to_ccr,
    move_to_sr,
    move_usp,
    movem_to_memory,
    movem_to_registers,
    movep,
    moveq,
    multiply,
    nbcd,
    neg,
    negx,
    nop,
    pea,
    quick,
    reset,
    rotate_memory,
    rte,
    rtr,
    rts,
    sbcd,
    scc,
    shift_memory,
    shift_register,
    stop,
    subx,
    swap,
    tas,
    to_address,
    to_register,
    trap,
    trapv,
    tst,
    unlk,
    with_immediate,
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

/// What an opcode says by itself.
struct Form {
    Operation operation;
    unsigned width;
};

Form form_of(std::uint32_t opcode);
Decoded decode(const Memory& memory, Address address);

}  // namespace lockstep::cpu::m68000
