#include "cpu/machine.hpp"

#include "machines.hpp"
#include "self_test.hpp"

namespace lockstep::cpu {
namespace {

/// Other threads wait for the first, which matters too: Unicorn fills its table of 68000 opcodes without a lock.
template <void (*Test)()>
void test_once() {
    [[maybe_unused]] static const bool passed = (Test(), true);
}

}  // namespace

std::unique_ptr<Machine> open(Kind kind, std::span<const Region> regions) {
    switch (kind) {
        case Kind::m68000: test_once<self_test_m68000>(); return open_m68000(regions);
        case Kind::vr4300: test_once<self_test_vr4300>(); return open_vr4300(regions);
        default: return open_z80(regions);
    }
}

}  // namespace lockstep::cpu
