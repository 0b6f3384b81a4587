// The 68000's arithmetic, with the flags that the manual calls undefined. `flags` are those from before the
// instruction.
#pragma once

#include <array>
#include <cstdint>

#include "m68000/execution.hpp"

namespace lockstep::cpu::m68000 {

struct Computed {
    std::uint32_t value;
    std::uint32_t flags;  ///< The whole condition code register.
};

constexpr std::uint32_t flag_if(bool condition, std::uint32_t flag) {
    return condition ? flag : 0;
}

constexpr std::uint32_t extend_of(std::uint32_t flags) {
    return (flags & extend) != 0 ? 1 : 0;
}

template <unsigned width>
constexpr std::uint32_t top_bit(std::uint32_t value) {
    return value >> (8 * width - 1) & 1U;
}

/// Adds the flags that the value itself decides.
template <unsigned width>
constexpr Computed with_sign(std::uint32_t value, std::uint32_t others) {
    value &= all_bits<width>;
    return {value, others | flag_if(value == 0, zero) | top_bit<width>(value) * negative};
}

/// The top bit of `carries` and of `overflows` sets the flag.
template <unsigned width>
constexpr Computed with_carries(std::uint32_t value, std::uint32_t carries, std::uint32_t overflows) {
    return with_sign<width>(value, top_bit<width>(carries) * (carry | extend) | top_bit<width>(overflows) * overflow);
}

/// Zero is only ever cleared, so that it holds for a chain of operations.
constexpr Computed chained(Computed computed, std::uint32_t flags) {
    return {computed.value, computed.flags & (flags | ~zero)};
}

constexpr std::uint32_t carries_of(std::uint32_t a, std::uint32_t b, std::uint32_t sum) {
    return (a & b) | (~sum & (a | b));
}

constexpr std::uint32_t borrows_of(std::uint32_t a, std::uint32_t b, std::uint32_t difference) {
    return (~a & b) | (difference & (~a | b));
}

// These two take bytes.
Computed add_decimal(std::uint32_t to, std::uint32_t added, std::uint32_t flags);
Computed subtract_decimal(std::uint32_t from, std::uint32_t taken, std::uint32_t flags);

enum class Alu { bit_or, bit_and, bit_eor, add, addx, abcd, sub, subx, sbcd, cmp };

template <Alu alu, unsigned width>
constexpr Computed compute(std::uint32_t to, std::uint32_t operand, std::uint32_t flags) {
    if constexpr (alu == Alu::add || alu == Alu::addx) {
        const std::uint32_t sum = to + operand + flag_if(alu == Alu::addx, extend_of(flags));
        return chained(with_carries<width>(sum, carries_of(to, operand, sum), (to ^ sum) & (operand ^ sum)),
                       alu == Alu::addx ? flags : zero);
    } else if constexpr (alu == Alu::sub || alu == Alu::subx) {
        const std::uint32_t rest = to - operand - flag_if(alu == Alu::subx, extend_of(flags));
        return chained(with_carries<width>(rest, borrows_of(to, operand, rest), (to ^ operand) & (to ^ rest)),
                       alu == Alu::subx ? flags : zero);
    } else if constexpr (alu == Alu::cmp) {
        return {to, (compute<Alu::sub, width>(to, operand, flags).flags & ~extend) | (flags & extend)};
    } else if constexpr (alu == Alu::abcd || alu == Alu::sbcd) {
        return (alu == Alu::abcd ? add_decimal : subtract_decimal)(to, operand, flags);
    } else if constexpr (alu == Alu::bit_eor) {
        return with_sign<width>(to ^ operand, flags & extend);
    } else {
        return with_sign<width>(alu == Alu::bit_or ? to | operand : to & operand, flags & extend);
    }
}

/// Numbered as in an opcode.
enum class Shift { arithmetic, logical, through_extend, rotate };

/// Of the lowest `bits` bits.
constexpr std::uint64_t rotated(std::uint64_t value, unsigned bits, unsigned count, bool left) {
    const unsigned leftward = left ? count % bits : bits - count % bits;
    return value << leftward | value >> (bits - leftward);
}

/// `count` is below 64.
template <unsigned width>
constexpr Computed shifted(Shift kind, bool left, std::uint32_t value, unsigned count, std::uint32_t flags) {
    constexpr unsigned bits = 8 * width;
    const auto result = [](std::uint64_t wide, std::uint64_t out, std::uint32_t copies, std::uint32_t others) {
        return with_sign<width>(static_cast<std::uint32_t>(wide), flag_if((out & 1U) != 0, copies) | others);
    };
    const auto with_its_sign = [](std::uint64_t wide) {
        return static_cast<std::int64_t>(wide << (64 - bits)) >> (64 - bits);
    };
    if (kind == Shift::through_extend) {
        const std::uint64_t wide = rotated(std::uint64_t{extend_of(flags)} << bits | value, bits + 1, count, left);
        return result(wide, wide >> bits, carry | extend, 0);
    }
    if (count == 0) {
        return with_sign<width>(value, flags & extend);
    }
    if (kind == Shift::rotate) {
        const std::uint64_t wide = rotated(value, bits, count, left);
        return result(wide, left ? wide : wide >> (bits - 1), carry, flags & extend);
    }
    if (left) {
        const std::uint64_t wide = std::uint64_t{value} << count;
        const bool sign_changed = kind == Shift::arithmetic && with_its_sign(wide) >> count != with_its_sign(value);
        return result(wide, wide >> bits, carry | extend, flag_if(sign_changed, overflow));
    }
    const std::int64_t all_but_last = (kind == Shift::arithmetic ? with_its_sign(value) : value) >> (count - 1);
    return result(static_cast<std::uint64_t>(all_but_last >> 1), static_cast<std::uint64_t>(all_but_last),
                  carry | extend, 0);
}

/// The remainder over the quotient; after an overflow, the dividend. `divisor` is not zero.
Computed divide_by_word(std::uint32_t dividend, std::uint32_t divisor, bool is_signed, std::uint32_t flags);

/// For each of the sixteen conditions, as numbered in an opcode, a bit for each value of the four lowest flags.
inline constexpr auto truth_tables = [] {
    std::array<std::uint32_t, 16> tables{};
    for (std::uint32_t flags = 0; flags < extend; ++flags) {
        const bool c = (flags & carry) != 0;
        const bool v = (flags & overflow) != 0;
        const bool z = (flags & zero) != 0;
        const bool n = (flags & negative) != 0;
        const std::array odd_conditions{false, c || z, c, z, v, n, n != v, z || n != v};
        for (std::size_t condition = 0; condition < tables.size(); ++condition) {
            tables[condition] |= flag_if(odd_conditions[condition / 2] == (condition % 2 == 1), 1U << flags);
        }
    }
    return tables;
}();

constexpr bool holds(std::uint32_t condition, std::uint32_t flags) {
    return (truth_tables[condition & 15U] >> (flags & 15U) & 1U) != 0;
}

}  // namespace lockstep::cpu::m68000
