// What an instruction works on: the registers, memory, and its operands in each addressing mode.
#pragma once

#include <utility>

#include "basic_machine.hpp"
#include "cpu/m68000_interpreter.hpp"
#include "flow.hpp"
#include "m68000/registers.hpp"

namespace lockstep::cpu::m68000 {

/// Abandons the instruction.
struct Trapped {
    Result result;
};

Result address_error(Address at, Address address);

template <unsigned width>
inline constexpr std::uint32_t all_bits = ~0U >> (32 - 8 * width);

/// Operands are named as in an opcode: three bits of mode over three of register.
class Execution {
public:
    static constexpr std::uint32_t increment_mode = 030;
    static constexpr std::uint32_t decrement_mode = 040;
    static constexpr std::uint32_t immediate_mode = 074;
    static constexpr Address address_lines = 0xFFFFFF;

    explicit Execution(Bus& outside) : bus_(outside) {}

    Registers registers{};
    Address pc = 0;
    Address at = 0;  ///< The instruction in progress.
    std::array<const std::uint8_t*, 256> readable{};
    std::array<std::uint8_t*, 256> writable{};
    Access diverted{};

    [[noreturn]] void raise(int vector, std::string_view cause) const;

    std::uint32_t ccr() const { return registers[sr] & ccr_bits; }
    void set_ccr(std::uint32_t flags) { registers[sr] = (registers[sr] & ~ccr_bits) | (flags & ccr_bits); }

    void set_sr(std::uint32_t value) {
        if (((value ^ registers[sr]) & supervisor) != 0) {
            std::swap(registers[sp], registers[other_sp]);
        }
        registers[sr] = value & sr_bits;
    }

    void jump(Address target) {
        if (target % 2 != 0) [[unlikely]] {
            refuse_odd(target);
        }
        pc = target;
    }

    [[gnu::always_inline]] std::uint32_t fetch_word() {
        const Address address = std::exchange(pc, pc + 2);
        const std::uint8_t* page = readable[page_of(address)];
        return page != nullptr ? big_endian<2>(page + address % Interpreter::page_size) : fetch_from_bus(address);
    }

    Address fetch_displacement() { return sign_extend(fetch_word(), 16); }

    template <unsigned width>
    std::uint32_t fetch() {
        const std::uint32_t word = fetch_word();
        return width == 4 ? word << 16U | fetch_word() : word & all_bits<width>;
    }

    template <unsigned width>
    [[gnu::always_inline]] std::uint32_t load(Address address) {  // NOLINT(misc-no-recursion)
        const std::uint8_t* page = readable[page_of(address)];
        if (page == nullptr || !is_plain<width>(address)) [[unlikely]] {
            return load_slowly(address, width);
        }
        return big_endian<width>(page + address % Interpreter::page_size);
    }

    template <unsigned width>
    [[gnu::always_inline]] void store(Address address, std::uint32_t value) {  // NOLINT(misc-no-recursion)
        std::uint8_t* page = writable[page_of(address)];
        if (page == nullptr || !is_plain<width>(address) || is_diverted(address)) [[unlikely]] {
            store_slowly(address, width, value & all_bits<width>);
        } else {
            put_big_endian<width>(page + address % Interpreter::page_size, value);
        }
    }

    template <unsigned width>
    void push(std::uint32_t value) {
        store<width>(registers[sp] -= width, value);
    }

    template <unsigned width>
    std::uint32_t pop() {
        return load<width>(std::exchange(registers[sp], registers[sp] + width));
    }

    /// Of an operand in memory.
    template <unsigned width>
    [[gnu::always_inline]] Address locate(std::uint32_t operand) {
        std::uint32_t& base = registers[a0 + (operand & 7U)];
        const unsigned stride = width == 1 && (operand & 7U) == 7 ? 2 : width;  // The stack stays even.
        switch (operand >> 3U & 7U) {
            case 2: return base;
            case 3: return std::exchange(base, base + stride);
            case 4: return base -= stride;
            case 5: return base + fetch_displacement();
            default: return (operand & 077U) == 070 ? fetch_displacement() : locate_rare(operand);
        }
    }

    template <unsigned width>
    [[gnu::always_inline]] std::uint32_t read(std::uint32_t operand) {
        if (is_register(operand)) {
            return registers[operand & 15U] & all_bits<width>;
        }
        return (operand & 077U) == immediate_mode ? fetch<width>() : load<width>(locate<width>(operand));
    }

    template <unsigned width>
    [[gnu::always_inline]] void write(std::uint32_t operand, std::uint32_t value) {
        if (is_register(operand)) {
            set_low<width>(registers[operand & 15U], value);
        } else {
            store<width>(locate<width>(operand), value);
        }
    }

    template <unsigned width>
    [[gnu::always_inline]] void modify(std::uint32_t operand, const auto& change) {
        if (is_register(operand)) {
            std::uint32_t& changed = registers[operand & 15U];
            set_low<width>(changed, change(changed & all_bits<width>));
        } else {
            const Address address = locate<width>(operand);
            store<width>(address, change(load<width>(address)));
        }
    }

    template <unsigned width>
    static void set_low(std::uint32_t& changed, std::uint32_t value) {
        changed = (changed & ~all_bits<width>) | (value & all_bits<width>);
    }

private:
    static bool is_register(std::uint32_t operand) { return (operand & 060U) == 0; }
    static std::size_t page_of(Address address) { return (address & address_lines) / Interpreter::page_size; }

    /// Aligned, and within one page.
    template <unsigned width>
    static bool is_plain(Address address) {
        return width == 1 || (address % 2 == 0 && address % Interpreter::page_size <= Interpreter::page_size - width);
    }

    bool is_diverted(Address address) const { return (address & address_lines) - diverted.address < diverted.size; }

    template <unsigned width>
    static std::uint32_t big_endian(const std::uint8_t* bytes) {
        if constexpr (width == 1) {
            return *bytes;
        } else {
            return big_endian<width / 2>(bytes) << (4 * width) | big_endian<width / 2>(bytes + width / 2);
        }
    }

    template <unsigned width>
    static void put_big_endian(std::uint8_t* bytes, std::uint32_t value) {
        if constexpr (width == 1) {
            *bytes = static_cast<std::uint8_t>(value);
        } else {
            put_big_endian<width / 2>(bytes, value >> (4 * width));
            put_big_endian<width / 2>(bytes + width / 2, value);
        }
    }

    [[noreturn]] void refuse_odd(Address address) const;
    Address locate_rare(std::uint32_t operand);
    std::uint32_t fetch_from_bus(Address address);
    std::uint32_t load_slowly(Address address, unsigned width);
    void store_slowly(Address address, unsigned width, std::uint32_t value);

    Bus& bus_;
};

/// Does the rest of an instruction whose opcode has been fetched. Throws Trapped.
using Instruction = void (*)(Execution& cpu, std::uint32_t opcode);

/// By opcode.
const std::vector<Instruction>& instructions();

}  // namespace lockstep::cpu::m68000
