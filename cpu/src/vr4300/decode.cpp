#include "vr4300/decode.hpp"

#include "vr4300/registers.hpp"

namespace lockstep::cpu::vr4300 {
namespace {

constexpr std::string_view wide = "a 64-bit operation";
constexpr std::string_view missing = "an instruction that the VR4300 lacks";
constexpr std::string_view system = "a system-control instruction";
constexpr std::string_view odd_register = "an odd FPU register, which is undefined with 16 registers";
constexpr std::string_view stray_bits = "an instruction with reserved bits set";

constexpr std::uint32_t rs_bits = 31U << 21U;
constexpr std::uint32_t rt_bits = 31U << 16U;
constexpr std::uint32_t rd_bits = 31U << 11U;
constexpr std::uint32_t sa_bits = 31U << 6U;

// A letter an instruction, as the manual's opcode maps lay them out.
//   .  runs    w  64-bit    -  not on a VR4300    y  system control    other letters: see where they are read
constexpr std::string_view opcodes =
    "........"
    "........"
    "y.--...."
    "wwww----"
    ".......w"
    "....ww.."
    "y.--w.-w"
    "y.--w.-w";
constexpr std::string_view special_functions =
    "s-ssr-rr"
    "jk--..-y"
    "ftftw-ww"
    "mmddwwww"
    "rrrrrrrr"
    "--rrwwww"
    ".....-.-"
    "w-www-ww";
constexpr std::string_view regimm_functions =
    "bbbb----"
    ".....-.-"
    "bbbb----"
    "--------";

Decoded refuse(std::string_view reason) {
    return {Support::refused, reason, {.size = 4, .valid = reason != missing, .continues = reason != missing}};
}

/// Later CPUs gave meanings to fields that must be zero here.
Decoded unless_set(Word instruction, std::uint32_t zero_bits, Support support = Support::exact) {
    return (instruction.bits & zero_bits) != 0 ? refuse(stray_bits) : Decoded{support, {}, {.size = 4}};
}

Decoded by_letter(char letter) {
    switch (letter) {
        case 'w': return refuse(wide);
        case '-': return refuse(missing);
        case 'y': return refuse(system);
        default: return {.flow = {.size = 4}};
    }
}

Decoded jump(std::optional<Address> target, bool links) {
    return {.flow = {.size = 4, .continues = links, .delayed = true, .target = target}};
}

/// `fixed` if it compares a register with itself, or zero with zero.
Decoded branch(Word instruction, Address address, bool fixed, bool links = false) {
    const Address target = address + 4 + (instruction.immediate() << 2U);
    if (!fixed) {
        return {.flow = {.size = 4, .conditional = target != address + 8, .delayed = true, .target = target}};
    }
    return is_taken(instruction, {}) ? jump(target, links) : jump(std::nullopt, true);
}

Decoded decode_special(Word instruction) {
    const char letter = special_functions[instruction.function()];
    switch (letter) {
        case 's': return unless_set(instruction, rs_bits);                      // shifts by a constant
        case 'r': return unless_set(instruction, sa_bits);                      // three registers
        case 'f': return unless_set(instruction, rs_bits | rt_bits | sa_bits);  // mfhi, mflo
        case 't': return unless_set(instruction, rt_bits | rd_bits | sa_bits);  // mthi, mtlo
        case 'm': return unless_set(instruction, rd_bits | sa_bits);
        case 'd': return unless_set(instruction, rd_bits | sa_bits, Support::division);
        case 'j':
            return (instruction.bits & (rt_bits | rd_bits | sa_bits)) != 0 ? refuse(stray_bits)
                                                                           : jump(std::nullopt, false);
        case 'k': return (instruction.bits & (rt_bits | sa_bits)) != 0 ? refuse(stray_bits) : jump(std::nullopt, true);
        case 'y': return unless_set(instruction, 0, Support::ignored);  // sync
        default: return by_letter(letter);
    }
}

Decoded decode_fpu_operation(Word instruction) {
    const std::uint32_t function = instruction.function();
    const std::uint32_t format = instruction.format();
    if (function / 4 == round_l / 4 || function == cvt_l) {
        return refuse(wide);
    }
    const bool converts = (function == cvt_s && format != single) || (function == cvt_d && format != double_precision);
    if (!converts && (format == word || (function > floor_w && function != cvt_w && function < compare))) {
        return refuse(missing);
    }
    if (((instruction.fs() | instruction.ft() | instruction.fd()) & 1U) != 0) {
        return refuse(odd_register);
    }
    if (function >= compare) {
        return unless_set(instruction, sa_bits);
    }
    const bool guarded = format != word && function != mov;
    return unless_set(instruction, function > div ? rt_bits : 0, guarded ? Support::fpu_arithmetic : Support::exact);
}

Decoded decode_fpu(Word instruction, Address address) {
    switch (instruction.format()) {
        case mfc1:
        case mtc1: return unless_set(instruction, 0x7FF);
        case cfc1:
        case ctc1:
            return instruction.fs() != 31
                       ? refuse(system)
                       : unless_set(instruction, 0x7FF,
                                    instruction.format() == ctc1 ? Support::fpu_control : Support::exact);
        case mfc1 + 1:
        case mtc1 + 1:
        case long_word: return refuse(wide);
        case bc1: return instruction.rt() > 3 ? refuse(missing) : branch(instruction, address, false);
        case single:
        case double_precision:
        case word: return decode_fpu_operation(instruction);
        default: return refuse(missing);
    }
}

}  // namespace

Decoded decode(Word instruction, Address address) {
    switch (instruction.opcode()) {
        case special: return decode_special(instruction);
        case regimm:
            if (regimm_functions[instruction.rt()] == 'b') {
                return branch(instruction, address, instruction.rs() == 0, instruction.rt() >= 16);
            }
            return by_letter(regimm_functions[instruction.rt()]);
        case j:
        case jal:
            return jump(((address + 4) & 0xF0000000) | (instruction.bits & 0x03FFFFFFU) << 2U,
                        instruction.opcode() == jal);
        case beq:
        case bne:
        case beql:
        case bnel: return branch(instruction, address, instruction.rs() == instruction.rt());
        case blez:
        case bgtz:
        case blezl:
        case bgtzl:
            return instruction.rt() != 0 ? refuse(stray_bits) : branch(instruction, address, instruction.rs() == 0);
        case lui: return unless_set(instruction, rs_bits);
        case cop1: return decode_fpu(instruction, address);
        case cache: return unless_set(instruction, 0, Support::ignored);
        case ldc1:
        case sdc1: return instruction.ft() % 2 != 0 ? refuse(odd_register) : by_letter('.');
        default: return by_letter(opcodes[instruction.opcode()]);
    }
}

bool is_likely(Word branch) {
    const std::uint32_t opcode = branch.opcode();
    return (opcode >= beql && opcode <= bgtzl) || ((opcode == regimm || opcode == cop1) && (branch.rt() & 2U) != 0);
}

bool is_taken(Word branch, const Registers& registers) {
    const auto value = static_cast<std::int32_t>(registers[branch.rs()]);
    if (branch.opcode() == cop1) {
        return ((registers[fcsr] & condition) != 0) == (branch.rt() % 2 == 1);
    }
    if (branch.opcode() == regimm) {
        return (value >= 0) == (branch.rt() % 2 == 1);
    }
    const bool holds = (branch.opcode() & 2U) != 0 ? value <= 0 : registers[branch.rs()] == registers[branch.rt()];
    return holds == (branch.opcode() % 2 == 0);
}

}  // namespace lockstep::cpu::vr4300
