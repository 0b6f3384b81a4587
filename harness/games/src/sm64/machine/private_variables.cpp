// Finds variables that have no symbol, by the code that writes them.
#include <algorithm>
#include <array>

#include "program.hpp"

namespace lockstep::games::sm64 {
namespace {

/// The fixed addresses that this code stores to, each once, in the order of the instructions.
std::vector<cpu::Address> variables_written_by(std::span<const std::uint8_t> code) {
    constexpr u32 lui = 0x0F;
    constexpr std::array<u32, 4> stores{0x28, 0x29, 0x2B, 0x39};
    constexpr u32 assembler_register = 1;
    std::vector<cpu::Address> found;
    u32 upper = 0;
    for (std::size_t at = 0; at + 4 <= code.size(); at += 4) {
        const u32 instruction = word_at(code, at);
        const u32 opcode = instruction >> 26U;
        const cpu::Address address = wrapping_add(upper, wrap<i16>(instruction));
        if (opcode == lui && (instruction >> 16U & 31U) == assembler_register) {
            upper = instruction << 16U;
        } else if (std::ranges::count(stores, opcode) != 0 && (instruction >> 21U & 31U) == assembler_register &&
                   std::ranges::count(found, address) == 0) {
            found.push_back(address);
        }
    }
    return found;
}

enum class Part { routine, unnamed_code_before };

std::span<const std::uint8_t> code_at(const Program& program, std::string_view routine, Part part) {
    auto from = program.labels.find(program.symbols.find(routine).value_or(0));
    if (from == program.labels.end() || from == program.labels.begin()) {
        return {};
    }
    const auto to = part == Part::routine ? std::next(from) : from--;
    return to == program.labels.end() ? std::span<const std::uint8_t>()
                                      : program.bytes_at(from->first, to->first - from->first);
}

}  // namespace

Symbols find_private_variables(const Program& program) {
    Symbols found;
    const auto name = [&](std::span<const std::uint8_t> code, std::initializer_list<std::string_view> in_order) {
        const std::vector<cpu::Address> written = variables_written_by(code);
        const auto is_loaded = [&](cpu::Address address) { return program.holds({address, 4}); };
        if (written.size() != in_order.size() || !std::ranges::all_of(written, is_loaded)) {
            return;
        }
        const cpu::Address* address = written.data();
        for (const std::string_view variable : in_order) {
            found.add(variable, program.symbols.find(variable).value_or(*address++));
        }
    };
    name(code_at(program, "interact_door", Part::routine), {"sDisplayingDoorText"});
    name(code_at(program, "interact_warp", Part::routine), {"sJustTeleported"});
    name(code_at(program, "mario_execute_submerged_action", Part::unnamed_code_before),
         {"sWasAtSurface", "sBobTimer", "sBobIncrement", "sBobHeight", "sSwimStrength"});
    return found;
}

}  // namespace lockstep::games::sm64
