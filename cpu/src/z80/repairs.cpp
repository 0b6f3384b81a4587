#include "z80/repairs.hpp"

#include <bit>

namespace lockstep::cpu::z80 {
namespace {

constexpr std::uint32_t carry = 0x01;
constexpr std::uint32_t subtract = 0x02;
constexpr std::uint32_t parity = 0x04;
constexpr std::uint32_t half_carry = 0x10;
constexpr std::uint32_t undocumented = 0x28;

}  // namespace

std::uint32_t flags_after_carry_change(std::uint32_t af_before, std::uint32_t q, std::uint32_t flags) {
    return (flags & ~undocumented) | (((q ^ af_before) | af_before >> 8U) & undocumented);
}

std::uint32_t flags_while_repeating(std::uint32_t pc, std::uint32_t flags) {
    return (flags & ~undocumented) | (pc >> 8U & undocumented);
}

// While it steps PC back, the CPU passes B through the adder once more.
std::uint32_t flags_while_repeating_io(std::uint32_t b, std::uint32_t flags) {
    std::uint32_t sum = b;
    if ((flags & carry) != 0) {
        sum = (flags & subtract) != 0 ? b - 1 : b + 1;
        flags = (flags & ~half_carry) | ((sum ^ b) & half_carry);
    }
    return std::popcount(sum & 7U) % 2 == 1 ? flags ^ parity : flags;
}

}  // namespace lockstep::cpu::z80
