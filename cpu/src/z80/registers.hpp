// Where the Z80's registers are in Registers.
#pragma once

#include <cstdint>

namespace lockstep::cpu::z80 {

/// `wz` (MEMPTR) and `q` (the flags, if the last instruction set them) are internal; a call only starts from them.
enum Index : std::uint8_t { af, bc, de, hl, af2, bc2, de2, hl2, ix, iy, sp, i, r, im, iff1, iff2, wz, q };

}  // namespace lockstep::cpu::z80
