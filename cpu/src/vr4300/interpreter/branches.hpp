// Steps that leave a block.
#pragma once

#include "vr4300/interpreter/core.hpp"

namespace lockstep::cpu::vr4300::threaded {

[[gnu::always_inline]] inline const Op* enter(Core& core, const Op* block, std::uint8_t* ram, std::int64_t fuel) {
    if (fuel <= 0) [[unlikely]] {
        core.fuel = fuel;
        return block;
    }
    return block->run(core, block, ram, fuel);
}

[[gnu::always_inline]] inline const Op* take_branch(Core& core, const Op* op, std::uint8_t* ram, std::int64_t fuel) {
    return enter(core, reinterpret_cast<const Op*>(reinterpret_cast<const char*>(op) + op->value), ram,
                 fuel - op->cost);
}

template <auto Taken>
struct BranchIf {
    static bool run(Core& core, const Op& op, std::uint8_t* /*ram*/) {
        return !Taken(static_cast<std::int64_t>(core.r[op.s]), static_cast<std::int64_t>(core.r[op.t]));
    }
    static constexpr Handler otherwise = take_branch;
};

struct JumpToRegister {
    static bool run(Core& /*core*/, const Op& /*op*/, std::uint8_t* /*ram*/) { return false; }

    [[gnu::always_inline]] static const Op* otherwise(Core& core, const Op* op, std::uint8_t* ram, std::int64_t fuel) {
        const Address target = low(core.r[op->s]);
        const std::uint32_t offset = target - Interpreter::ram.at;
        const std::uint32_t block = is_in_ram(offset, 4) ? core.entries[offset / 4] : 0;
        if (block == 0) [[unlikely]] {
            return core.leave(Event::jump, op, fuel - op->cost, target);
        }
        return enter(core, core.ops + block, ram, fuel - op->cost);
    }
};

}  // namespace lockstep::cpu::vr4300::threaded
