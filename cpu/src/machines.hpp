// The three machines, without the self-test that cpu::open runs first.
#pragma once

#include "cpu/machine.hpp"

namespace lockstep::cpu {

std::unique_ptr<Machine> open_m68000(std::span<const Region> regions);
std::unique_ptr<Machine> open_vr4300(std::span<const Region> regions);
std::unique_ptr<Machine> open_z80(std::span<const Region> regions);

}  // namespace lockstep::cpu
