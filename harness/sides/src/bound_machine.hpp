// A machine built from a binding, and its memory made ready.
#pragma once

#include <memory>
#include <optional>

#include "model/binding.hpp"
#include "sides/sides.hpp"
#include "sides/watcher.hpp"

namespace lockstep {

/// Every bit of such noise is the seed's own.
constexpr bool is_flat(std::uint64_t noise_seed) {
    return noise_seed == all_zeros || noise_seed == all_ones;
}

/// Puts writable memory as it is at power-on, under noise if there is a seed and zeros if not, and lays the world.
void power_on(const Binding& binding, Console& console, std::optional<std::uint64_t> noise_seed);

cpu::Registers initial_registers(const cpu::Architecture& architecture);

/// These throw Error, with the nearest name.
cpu::RegisterPart named_register(const cpu::Architecture& architecture, std::string_view name);
cpu::RegisterPart named_flag(const cpu::Architecture& architecture, std::string_view name);

}  // namespace lockstep
