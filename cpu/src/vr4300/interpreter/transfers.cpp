#include "vr4300/interpreter/transfers.hpp"

namespace lockstep::cpu::vr4300::threaded {
namespace {

template <class Kind>
constexpr Handler load = run_steps<Load<Kind>>;
template <class Kind>
constexpr Handler store = run_steps<Store<Kind>>;

}  // namespace

[[gnu::noinline]] const Op* stop_load(Core& core, const Op* op, std::uint8_t* /*ram*/, std::int64_t fuel) {
    return core.leave(Event::bad_read, op, fuel, address_of(core, *op));
}

std::optional<Op> transfer_op(Word instruction) {
    using Word32 = std::uint32_t;
    using Word64 = std::uint64_t;
    const std::uint32_t t = instruction.rt();
    const auto into = [&](Handler run) {
        return make_op(run, result_slot(t), instruction.rs(), t, instruction.immediate());
    };
    const auto using_register = [&](Handler run, std::uint32_t number) {
        return make_op(run, discarded, instruction.rs(), number, instruction.immediate());
    };
    const auto from = [&](Handler run) { return using_register(run, t); };
    switch (instruction.opcode()) {
        case 26: return into(load<Part<Word64, true>>);
        case 27: return into(load<Part<Word64, false>>);
        case 32: return into(load<General<std::int8_t>>);
        case 33: return into(load<General<std::int16_t>>);
        case 34: return into(load<Part<Word32, true>>);
        case 35: return into(load<General<std::int32_t>>);
        case 36: return into(load<General<std::uint8_t>>);
        case 37: return into(load<General<std::uint16_t>>);
        case 38: return into(load<Part<Word32, false>>);
        case 39: return into(load<General<Word32>>);
        case 40: return from(store<General<std::uint8_t>>);
        case 41: return from(store<General<std::uint16_t>>);
        case 42: return from(store<Part<Word32, true>>);
        case 43: return from(store<General<Word32>>);
        case 44: return from(store<Part<Word64, true>>);
        case 45: return from(store<Part<Word64, false>>);
        case 46: return from(store<Part<Word32, false>>);
        case 55: return into(load<General<std::int64_t>>);
        case 63: return from(store<General<Word64>>);
        case lwc1: return using_register(load<Floating<Word32>>, t);
        case swc1: return using_register(store<Floating<Word32>>, t);
        case ldc1: return using_register(load<Floating<Word64>>, t & ~1U);
        case sdc1: return using_register(store<Floating<Word64>>, t & ~1U);
        default: return std::nullopt;
    }
}

}  // namespace lockstep::cpu::vr4300::threaded
