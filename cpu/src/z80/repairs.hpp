// The undocumented flags that z80ex gets wrong. Each function returns F.
#pragma once

#include <cstdint>

namespace lockstep::cpu::z80 {

/// After scf or ccf. `q` is F if the instruction before set the flags, else 0.
std::uint32_t flags_after_carry_change(std::uint32_t af_before, std::uint32_t q, std::uint32_t flags);

/// After a round of ldir, cpir and the like that is not the last.
std::uint32_t flags_while_repeating(std::uint32_t pc, std::uint32_t flags);

/// And then, for inir, otir and the like. `b` is the count after this round.
std::uint32_t flags_while_repeating_io(std::uint32_t b, std::uint32_t flags);

}  // namespace lockstep::cpu::z80
