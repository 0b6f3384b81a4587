// The interpreter's loop, and the accesses that leave mapped memory.
#include <fmt/format.h>

#include "m68000/execution.hpp"

namespace lockstep::cpu::m68000 {
namespace {

void throw_if_trapped(std::optional<Result> end) {
    if (end) {
        throw Trapped{std::move(*end)};
    }
}

}  // namespace

Result address_error(Address at, Address address) {
    return cpu::trap(at, 3, fmt::format("address error: 0x{:06X} is odd", address & Execution::address_lines));
}

void Execution::raise(int vector, std::string_view cause) const {
    throw Trapped{cpu::trap(at, vector, cause)};
}

void Execution::refuse_odd(Address address) const {
    throw Trapped{address_error(at, address)};
}

Address Execution::locate_rare(std::uint32_t operand) {
    constexpr std::uint32_t absolute_long = 071;
    constexpr std::uint32_t pc_displaced = 072;
    operand &= 077U;
    if (operand == absolute_long) {
        return fetch<4>();
    }
    const Address base = operand >= pc_displaced ? pc : registers[a0 + (operand & 7U)];
    const std::uint32_t extension = fetch_word();
    if (operand == pc_displaced) {
        return base + sign_extend(extension, 16);
    }
    const std::uint32_t index = registers[extension >> 12U];
    return base + sign_extend(extension, 8) + ((extension & 0x800U) != 0 ? index : sign_extend(index, 16));
}

std::uint32_t Execution::fetch_from_bus(Address address) {
    std::uint32_t word = 0;
    throw_if_trapped(bus_.fetch(at, address, word));
    return word;
}

// NOLINTBEGIN(misc-no-recursion): a long is two words, and a word is never split.
std::uint32_t Execution::load_slowly(Address address, unsigned width) {
    if (width != 1 && address % 2 != 0) {
        refuse_odd(address);
    }
    if (width == 4 && readable[page_of(address)] != nullptr) {
        const std::uint32_t high = load<2>(address);
        return high << 16U | load<2>(address + 2);
    }
    std::uint32_t value = 0;
    throw_if_trapped(bus_.read(at, address, width, value));
    return value;
}

void Execution::store_slowly(Address address, unsigned width, std::uint32_t value) {
    if (width != 1 && address % 2 != 0) {
        refuse_odd(address);
    }
    if (width == 4 && writable[page_of(address)] != nullptr) {
        store<2>(address, value >> 16U);
        store<2>(address + 2, value);
    } else {
        throw_if_trapped(bus_.write(at, address, width, value));
    }
}

// NOLINTEND(misc-no-recursion)

Interpreter::Interpreter(Bus& bus) : execution_(std::make_unique<Execution>(bus)) {}

Interpreter::~Interpreter() = default;

void Interpreter::map(Address at, std::span<std::uint8_t> bytes, bool writable) {
    for (std::size_t page = 0; page < bytes.size() / page_size; ++page) {
        execution_->readable.at(at / page_size + page) = &bytes[page * page_size];
        execution_->writable.at(at / page_size + page) = writable ? &bytes[page * page_size] : nullptr;
    }
}

void Interpreter::divert_writes(Address at, std::uint32_t size) {
    execution_->diverted = {at, size};
}

void Interpreter::add_breakpoint(Address address) {
    breakpoints_.resize(std::max<std::size_t>(breakpoints_.size(), address / 2 + 1));
    breakpoints_[address / 2] = 1;
}

Registers& Interpreter::registers() {
    return execution_->registers;
}

Address& Interpreter::pc() {
    return execution_->pc;
}

Result Interpreter::run(std::uint64_t& budget) {
    Execution& cpu = *execution_;
    const Instruction* by_opcode = instructions().data();
    const std::span<const std::uint8_t> breakpoints = breakpoints_;
    try {
        cpu.jump(cpu.pc);
        for (std::uint64_t left = budget; left != 0;) {
            budget = --left;
            cpu.at = cpu.pc;
            const std::uint32_t opcode = cpu.fetch_word();
            by_opcode[opcode](cpu, opcode);
            if (cpu.pc / 2 < breakpoints.size() && breakpoints[cpu.pc / 2] != 0) {
                return {.stop = Stop::exit, .at = cpu.pc};
            }
        }
    } catch (Trapped& trapped) {
        return std::move(trapped.result);
    }
    return {.stop = Stop::budget, .at = cpu.pc};
}

std::optional<Result> Interpreter::interrupt(unsigned level) try {
    constexpr std::uint32_t mask_bits = 0x700;
    constexpr Address autovectors = 0x60;
    Execution& cpu = *execution_;
    const std::uint32_t status = cpu.registers[sr];
    if (level << 8U > (status & mask_bits)) {
        cpu.set_sr((status & ccr_bits) | supervisor | level << 8U);
        cpu.push<4>(cpu.pc);
        cpu.push<2>(status);
        cpu.jump(cpu.load<4>(autovectors + 4 * level));
    }
    return std::nullopt;
} catch (Trapped& trapped) {
    return std::move(trapped.result);
}

}  // namespace lockstep::cpu::m68000
