// Where the 68000's registers are in Registers, and the bits of its status register.
#pragma once

#include <cstdint>

namespace lockstep::cpu::m68000 {

/// `other_sp` is the stack pointer of the mode that the CPU is not in.
enum Index : std::uint8_t { d0 = 0, a0 = 8, sp = 15, sr, other_sp };

inline constexpr std::uint32_t carry = 1;
inline constexpr std::uint32_t overflow = 2;
inline constexpr std::uint32_t zero = 4;
inline constexpr std::uint32_t negative = 8;
inline constexpr std::uint32_t extend = 16;
inline constexpr std::uint32_t ccr_bits = 0x1F;
inline constexpr std::uint32_t supervisor = 0x2000;
inline constexpr std::uint32_t trace_bit = 0x8000;
inline constexpr std::uint32_t sr_bits = 0xA71F;

}  // namespace lockstep::cpu::m68000
