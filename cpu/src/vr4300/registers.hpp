// Where the VR4300's registers are in Registers, and the bits of its FPU's status register.
#pragma once

#include <cstdint>

namespace lockstep::cpu::vr4300 {

enum Index : std::uint8_t { sp = 29, ra = 31, hi, lo, f0, fcsr = f0 + 32 };

enum FpuException : std::uint32_t { inexact = 1, underflow = 2, overflow = 4, division_by_zero = 8, invalid = 16 };

constexpr std::uint32_t flagged(std::uint32_t exceptions) {
    return exceptions << 2U;
}
constexpr std::uint32_t enabled(std::uint32_t exceptions) {
    return exceptions << 7U;
}
constexpr std::uint32_t caused(std::uint32_t exceptions) {
    return exceptions << 12U;
}

enum class Rounding { nearest, to_zero, up, down };

inline constexpr std::uint32_t rounding_bits = 3;
inline constexpr std::uint32_t enable_bits = enabled(0x1F);
inline constexpr std::uint32_t cause_bits = caused(0x3F);
inline constexpr std::uint32_t condition = 1U << 23U;
inline constexpr std::uint32_t flush_to_zero = 1U << 24U;
inline constexpr std::uint32_t fcsr_bits = 0x0183FFFF;

/// The exception codes of the Cause register.
enum Vector {
    tlb_load = 2,
    tlb_store,
    bad_load,
    bad_store,
    system_call = 8,
    breakpoint,
    reserved,
    unusable,
    integer_overflow,
    trap_instruction,
    floating_point = 15
};

}  // namespace lockstep::cpu::vr4300
