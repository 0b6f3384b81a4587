// Steps of arithmetic, logic and shifts.
#pragma once

#include "vr4300/interpreter/core.hpp"

namespace lockstep::cpu::vr4300::threaded {

using u64 = std::uint64_t;
using s64 = std::int64_t;
using s32 = std::int32_t;

inline constexpr auto subtract_word = [](u64 a, u64 b) { return widen(low(a - b)); };
inline constexpr auto nor = [](u64 a, u64 b) { return ~(a | b); };
inline constexpr auto is_less = [](u64 a, u64 b) { return static_cast<s64>(a) < static_cast<s64>(b); };
inline constexpr auto left_word = [](u64 a, u64 by) { return widen(low(a) << (by & 31U)); };
inline constexpr auto right_word = [](u64 a, u64 by) { return widen(low(a) >> (by & 31U)); };
// The console shifts the whole register, so its high half shows.
inline constexpr auto right_signed_word = [](u64 a, u64 by) {
    return widen(static_cast<std::uint32_t>(static_cast<s64>(a) >> (by & 31U)));
};
inline constexpr auto left_long = [](u64 a, u64 by) { return a << (by & 63U); };
inline constexpr auto right_long = [](u64 a, u64 by) { return a >> (by & 63U); };
inline constexpr auto right_signed_long = [](u64 a, u64 by) {
    return static_cast<u64>(static_cast<s64>(a) >> (by & 63U));
};

template <auto Function>
void on_registers(Core& core, const Op& op) {
    core.r[op.d] = static_cast<u64>(Function(core.r[op.s], core.r[op.t]));
}

template <auto Function>
void on_constant(Core& core, const Op& op) {
    core.r[op.d] = static_cast<u64>(Function(core.r[op.s], static_cast<u64>(op.value)));
}

/// One step serves `addu`, `addiu` and `lui`, which leave zero in the terms that they lack.
inline void add_words(Core& core, const Op& op) {
    core.r[op.d] = widen(low(core.r[op.s] + core.r[op.t]) + static_cast<std::uint32_t>(op.value));
}

}  // namespace lockstep::cpu::vr4300::threaded
