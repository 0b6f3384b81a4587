#include "cpu/machine.hpp"

#include "address_space.hpp"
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
    const auto in_turn = [&](const auto& open_one) {
        const auto turn = turn_to_reserve();
        return open_one(regions);
    };
    switch (kind) {
        case Kind::m68000: test_once<self_test_m68000>(); return in_turn(open_m68000);
        case Kind::vr4300: test_once<self_test_vr4300>(); return in_turn(open_vr4300);
        default: return open_z80(regions);
    }
}

}  // namespace lockstep::cpu
