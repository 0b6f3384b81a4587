// A Z80 that runs a whole program, with no call to return from. Time is counted in opcode fetches.
#pragma once

#include "cpu/machine.hpp"

namespace lockstep::cpu {

class FreeZ80 {
public:
    /// With Machine::registers and the memory, this is all of its state. MEMPTR, which only shows in two undocumented
    /// flags, is not carried from one run to the next.
    struct Position {
        Address pc = 0;
        bool halted = false;  ///< Then `pc` is that of the `halt`.
    };

    struct Ran {
        std::uint32_t fetches;  ///< Each prefix is one, and so is each round of `ldir` or `halt`.
        Result result;          ///< Stop::exit at a stop, Stop::refused, or else Stop::budget.
    };

    virtual ~FreeZ80() = default;

    /// For its memory, registers and ports. It cannot make calls.
    virtual Machine& machine() = 0;

    /// From now on a run ends on coming to this address.
    virtual void stop_at(Address address) = 0;

    /// Runs one instruction, and then more until it has made that many fetches. It never ends after a prefix.
    virtual Ran run_for(Position& position, std::uint32_t fetches) = 0;

    /// Takes a maskable interrupt if they are enabled, even straight after `ei`, with 0xFF on the bus.
    virtual bool interrupt(Position& position) = 0;
};

/// It has 64K of zeros, and ignores the guest's writes to the first `rom_size` bytes.
std::unique_ptr<FreeZ80> open_free_z80(std::uint32_t rom_size);

}  // namespace lockstep::cpu
