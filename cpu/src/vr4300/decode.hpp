// The VR4300's instruction set, and how much of it Unicorn's 32-bit MIPS core runs exactly.
#pragma once

#include <cstdint>
#include <string_view>

#include "flow.hpp"

namespace lockstep::cpu::vr4300 {

/// The fields of an instruction.
struct Word {
    std::uint32_t bits;

    constexpr std::uint32_t opcode() const { return bits >> 26U; }
    constexpr std::uint32_t rs() const { return bits >> 21U & 31U; }
    constexpr std::uint32_t rt() const { return bits >> 16U & 31U; }
    constexpr std::uint32_t rd() const { return bits >> 11U & 31U; }
    constexpr std::uint32_t sa() const { return bits >> 6U & 31U; }
    constexpr std::uint32_t function() const { return bits & 63U; }
    constexpr std::uint32_t immediate() const { return sign_extend(bits, 16); }

    constexpr std::uint32_t format() const { return rs(); }
    constexpr std::uint32_t ft() const { return rt(); }
    constexpr std::uint32_t fs() const { return rd(); }
    constexpr std::uint32_t fd() const { return sa(); }

    constexpr bool is_load() const;
    constexpr bool is_store() const;
};

enum Opcode : std::uint32_t {
    special = 0,
    regimm,
    j,
    jal,
    beq,
    bne,
    blez,
    bgtz,
    addi,
    addiu,
    slti,
    sltiu,
    andi,
    ori,
    xori,
    lui,
    cop0,
    cop1,
    beql = 20,
    bnel,
    blezl,
    bgtzl,
    lb = 32,
    cache = 47,
    lwc1 = 49,
    ldc1 = 53,
    swc1 = 57,
    sdc1 = 61,
};

constexpr bool Word::is_load() const {
    return opcode() >= lb && (opcode() & 8U) == 0;
}

constexpr bool Word::is_store() const {
    return opcode() >= lb && !is_load() && opcode() != cache;
}

/// The `rt` field of `cache`: an operation, and the cache of instructions (i) or of data (d).
enum CacheOperation : std::uint32_t {
    hit_invalidate_i = 16,
    hit_invalidate_d,
    hit_write_back_invalidate_d = 21,
    hit_write_back_d = 25,
};

/// The `format` field of the FPU's instructions.
enum Format : std::uint32_t {
    mfc1 = 0,
    cfc1 = 2,
    mtc1 = 4,
    ctc1 = 6,
    bc1 = 8,
    single = 16,
    double_precision,
    word = 20,
    long_word
};

enum FpuFunction : std::uint32_t {
    add = 0,
    sub,
    mul,
    div,
    sqrt,
    abs,
    mov,
    neg,
    round_l,
    round_w = 12,
    trunc_w,
    ceil_w,
    floor_w,
    cvt_s = 32,
    cvt_d,
    cvt_w = 36,
    cvt_l,
    compare = 48,
};

enum class Support {
    exact,
    guarded,        ///< The host checks it or corrects it.
    unimplemented,  ///< The FPU leaves it to software, and so traps.
    refused,
};

struct Decoded {
    Support support = Support::exact;
    std::string_view reason;  ///< Why it is refused.
    Flow flow;
    std::optional<Word> shown;  ///< What Unicorn is to run in its place.
};

Decoded decode(Word instruction, Address address);

bool is_division(Word instruction);

/// An FPU operation with its odd registers made even. `fs` loses its low bit, as on the console. An odd `ft` or `fd`
/// names a register that Unicorn lacks, and becomes a pair that the operation does not otherwise use.
Word on_even_registers(Word operation);

/// A branch that skips its delay slot when it is not taken.
bool is_likely(Word branch);
bool is_taken(Word branch, const Registers& registers);

}  // namespace lockstep::cpu::vr4300
