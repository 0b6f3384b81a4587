#include "cpu/machine.hpp"

#include "machines.hpp"

namespace lockstep::cpu {

std::unique_ptr<Machine> open(Kind kind, std::span<const Region> regions) {
    switch (kind) {
        case Kind::m68000: return open_m68000(regions);
        case Kind::vr4300: return open_vr4300(regions);
        default: return open_z80(regions);
    }
}

}  // namespace lockstep::cpu
