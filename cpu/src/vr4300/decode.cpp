#include "vr4300/decode.hpp"

#include "vr4300/registers.hpp"

namespace lockstep::cpu::vr4300 {
namespace {

constexpr std::string_view wide = "a 64-bit operation";
constexpr std::string_view missing = "an instruction that the VR4300 lacks";
constexpr std::string_view system = "a system-control instruction";
constexpr std::string_view stray_bits = "an instruction with reserved bits set";

constexpr std::uint32_t rs_bits = 31U << 21U;
constexpr std::uint32_t rt_bits = 31U << 16U;
constexpr std::uint32_t rd_bits = 31U << 11U;
constexpr std::uint32_t sa_bits = 31U << 6U;

constexpr Word nop{0};
constexpr Word branch_past_slot{0x10000001};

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

Decoded shown_as(Word shown, Decoded decoded) {
    decoded.shown = shown;
    return decoded;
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
    if (is_taken(instruction, {})) {
        return jump(target, links);
    }
    // Unicorn would drop the branch, and forget that the next instruction is in a slot.
    return shown_as(links || is_likely(instruction) ? instruction : branch_past_slot, jump(std::nullopt, true));
}

Decoded decode_special(Word instruction) {
    const char letter = special_functions[instruction.function()];
    switch (letter) {
        case 's': return unless_set(instruction, rs_bits);                      // shifts by a constant
        case 'r': return unless_set(instruction, sa_bits);                      // three registers
        case 'f': return unless_set(instruction, rs_bits | rt_bits | sa_bits);  // mfhi, mflo
        case 't': return unless_set(instruction, rt_bits | rd_bits | sa_bits);  // mthi, mtlo
        case 'm': return unless_set(instruction, rd_bits | sa_bits);
        case 'd': return unless_set(instruction, rd_bits | sa_bits, Support::guarded);
        case 'j':
            return (instruction.bits & (rt_bits | rd_bits | sa_bits)) != 0 ? refuse(stray_bits)
                                                                           : jump(std::nullopt, false);
        case 'k': return (instruction.bits & (rt_bits | sa_bits)) != 0 ? refuse(stray_bits) : jump(std::nullopt, true);
        case 'y': return shown_as(nop, by_letter('.'));  // sync
        default: return by_letter(letter);
    }
}

Decoded decode_fpu_operation(Word instruction) {
    const std::uint32_t function = instruction.function();
    const std::uint32_t format = instruction.format();
    if (function / 4 == round_l / 4 || function == cvt_l) {
        return refuse(wide);
    }
    const bool converts = function == cvt_s || function == cvt_d || function == cvt_w || function / 4 == round_w / 4;
    if (!converts && (format == word || (function > floor_w && function < compare))) {
        return refuse(missing);
    }
    const std::uint32_t result = function == cvt_s ? single : function == cvt_d ? double_precision : word;
    if (converts && result == format) {
        return {Support::unimplemented, "conversion of a number to its own format", {.size = 4, .continues = false}};
    }
    Word shown = on_even_registers(instruction);
    if (function == mov) {  // It copies the whole pair in either format.
        shown.bits = (shown.bits & ~rs_bits) | double_precision << 21U;
    }
    const bool guarded = (function != mov && function < compare) || (instruction.ft() | instruction.fd()) % 2 != 0;
    const std::uint32_t unused_field = function >= compare ? sa_bits : function > div ? rt_bits : 0;
    return shown_as(shown, unless_set(instruction, unused_field, guarded ? Support::guarded : Support::exact));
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
                                    instruction.format() == ctc1 ? Support::guarded : Support::exact);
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

/// The operations that are refused set tags or copy a cache's contents to memory.
Decoded decode_cache(Word instruction) {
    constexpr std::string_view operations = "..--..--yy---y--..--..--y.------";
    const char letter = operations[instruction.rt()];
    return letter == '.' ? shown_as(nop, unless_set(instruction, 0, Support::guarded)) : refuse(system);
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
        case cache: return decode_cache(instruction);
        case ldc1:
        case sdc1:
            return shown_as({instruction.bits & ~(1U << 16U)}, by_letter('.'));  // An odd register means its pair.
        default: return by_letter(opcodes[instruction.opcode()]);
    }
}

bool is_division(Word instruction) {
    return instruction.opcode() == special && special_functions[instruction.function()] == 'd';
}

Word on_even_registers(Word operation) {
    const std::uint32_t fs = operation.fs() & ~1U;
    std::uint32_t spare = 0;
    while (spare == fs || spare == operation.ft() || spare == operation.fd()) {
        spare += 2;
    }
    const auto even = [&](std::uint32_t reg) { return reg % 2 == 0 ? reg : spare; };
    return {(operation.bits & ~(rt_bits | rd_bits | sa_bits)) | even(operation.ft()) << 16U | fs << 11U |
            even(operation.fd()) << 6U};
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
