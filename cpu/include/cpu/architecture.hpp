// What a caller must know of a CPU: its registers, byte order and addresses.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace lockstep::cpu {

using Address = std::uint32_t;

enum class Kind { m68000, vr4300, z80 };

/// Indexed like Architecture::registers; the rest is unused.
using Registers = std::array<std::uint32_t, 72>;

struct Register {
    std::string_view name;
    std::uint32_t initial;    ///< The value of the bits that are not free: supervisor mode, the FPU's settings.
    std::uint32_t free_bits;  ///< Bits that may hold anything when a routine is called.
    std::uint32_t kept_bits;  ///< Bits that a routine can be expected to preserve: no flags, no refresh counter.
};

/// A register or some of its bits: `d0`, `a7` for `sp`, the Z80's `h`, the zero flag.
struct RegisterPart {
    std::string_view name;
    std::uint8_t index;
    std::uint8_t shift;
    std::uint8_t bits;

    constexpr std::uint32_t mask() const { return (~0U >> (32U - bits)) << shift; }
    constexpr std::uint32_t get(const Registers& registers) const { return (registers[index] & mask()) >> shift; }
    constexpr void set(Registers& registers, std::uint32_t value) const {
        registers[index] = (registers[index] & ~mask()) | ((value << shift) & mask());
    }
};

struct Architecture {
    Kind kind;
    std::string_view name;
    std::endian byte_order;
    Address address_mask;  ///< Addresses that are equal under this mask name the same byte.
    int address_digits;    ///< For printing.
    std::span<const Register> registers;
    std::span<const RegisterPart> parts;  ///< Every name for a register or a piece of one, in lower case.
    std::span<const RegisterPart> flags;
    std::uint8_t stack_pointer;

    std::optional<RegisterPart> find_register(std::string_view wanted) const;
    std::optional<RegisterPart> find_flag(std::string_view wanted) const;
};

const Architecture& architecture(Kind kind);

}  // namespace lockstep::cpu
