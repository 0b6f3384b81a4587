#include "calls.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "memory_map.hpp"
#include "stubs/image.hpp"

namespace lockstep::games::sm64 {
namespace {

bool narrows_a_double(u32 instruction) {
    return (instruction & 0xFFFF003FU) == 0x46200020U;
}

bool has_delay_slot(u32 instruction) {
    const u32 opcode = instruction >> 26U;
    const bool through_register = opcode == 0 && (instruction & 0x3EU) == 8;
    const bool on_floats = instruction >> 21U == 0x228;
    return (opcode >= 1 && opcode <= 7) || (opcode >= 20 && opcode <= 23) || through_register || on_floats;
}

u32& register_named(Console& console, std::string_view name) {
    return console.machine.registers()[console.machine.architecture().find_register(name).value().index];
}

}  // namespace

Calls::Calls(const Console& console) {
    if (console.world.as<port::World>().variant().rounding == port::Rounding::nearest) {
        return;
    }
    const cpu::Memory& memory = console.memory();
    if (!memory.contains(stubs::sm64_stand_ins().origin, 4)) {
        throw Skipped("the world rounds as the Wii does, which needs a build of the game that plays frames");
    }
    for (const cpu::Region& region : memory.regions()) {
        if (region.writable || !workspace::console_ram.contains(region.at) || region.at % 4 != 0) {
            continue;
        }
        const auto code = memory.bytes(region.at, region.size);
        for (u32 at = 4; at + 4 <= region.size; at += 4) {
            if (narrows_a_double(word_at(code, at))) {
                truncating_.push_back(region.at + at - (has_delay_slot(word_at(code, at - 4)) ? 4 : 0));
            }
        }
    }
}

// The CPU stops at each conversion, and runs it alone in its own mode of rounding toward zero.
cpu::Result Calls::run(Console& console, cpu::Address entry, std::initializer_list<std::uint32_t> arguments,
                       std::uint64_t budget) const {
    static const std::size_t first_argument = console.machine.architecture().find_register("a0").value().index;
    constexpr u32 toward_zero = 1;
    constexpr std::uint64_t least_between_conversions = 16;  // Instructions; it bounds a loop that has one.
    cpu::Registers& registers = console.machine.registers();
    registers[console.machine.architecture().stack_pointer] = workspace::stack_top;
    std::ranges::copy(arguments, &registers[first_argument]);
    cpu::Result result = console.machine.call({.entry = entry, .exits = truncating_, .budget = budget});
    while (result.stop == cpu::Stop::exit) {
        register_named(console, "fcsr") |= toward_zero;
        const cpu::Stepped stepped = console.machine.step(truncating_[result.exit]);
        if (stepped.result.stop != cpu::Stop::budget || budget <= least_between_conversions) {
            return stepped.result;
        }
        budget -= least_between_conversions;
        register_named(console, "fcsr") &= ~toward_zero;
        register_named(console, "k0") = stepped.next;
        register_named(console, "k1") = register_named(console, "ra");
        const cpu::Address resume = stubs::sm64_stand_ins().address_of("resume");
        result = console.machine.call({.entry = resume, .exits = truncating_, .budget = budget});
    }
    return result;
}

cpu::Address required_symbol(const Symbols& symbols, std::string_view name, std::string_view need) {
    if (const auto address = symbols.find(name)) {
        return *address;
    }
    throw Skipped(fmt::format("{}, and this build lacks {}", need, name));
}

}  // namespace lockstep::games::sm64
