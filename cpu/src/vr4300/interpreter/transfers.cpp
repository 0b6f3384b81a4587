// Loads and stores.
#include <cstring>

#include "vr4300/interpreter/core.hpp"

namespace lockstep::cpu::vr4300::threaded {
namespace {

template <class Unsigned>
Unsigned swap_bytes(Unsigned value) {
    if constexpr (sizeof(value) == 8) {
        return __builtin_bswap64(value);
    } else if constexpr (sizeof(value) == 4) {
        return __builtin_bswap32(value);
    } else if constexpr (sizeof(value) == 2) {
        return __builtin_bswap16(value);
    } else {
        return value;
    }
}

template <class Number>
Number get(const std::uint8_t* bytes) {
    std::make_unsigned_t<Number> value = 0;
    std::memcpy(&value, bytes, sizeof(value));
    return static_cast<Number>(swap_bytes(value));
}

template <class Unsigned>
void put(std::uint8_t* bytes, Unsigned value) {
    value = swap_bytes(value);
    std::memcpy(bytes, &value, sizeof(value));
}

/// Where a transfer goes in the CPU. Each kind has the size and alignment of its bytes in memory, and is given the
/// offset of the address from them.
template <class Number>
struct General {
    static constexpr std::uint32_t size = sizeof(Number);
    static constexpr std::uint32_t alignment = size;

    static void load(Core& core, const Op& op, const std::uint8_t* bytes, std::uint32_t /*skew*/) {
        core.r[op.d] = static_cast<std::uint64_t>(std::int64_t{0} + get<Number>(bytes));
    }
    static void store(const Core& core, const Op& op, std::uint8_t* bytes, std::uint32_t /*skew*/) {
        put(bytes, static_cast<Number>(core.r[op.t]));
    }
};

template <class Unsigned>
struct Floating {
    static constexpr std::uint32_t size = sizeof(Unsigned);
    static constexpr std::uint32_t alignment = size;

    static void load(Core& core, const Op& op, const std::uint8_t* bytes, std::uint32_t /*skew*/) {
        const auto value = get<Unsigned>(bytes);
        std::memcpy(&core.f[op.t], &value, size);
    }
    static void store(const Core& core, const Op& op, std::uint8_t* bytes, std::uint32_t /*skew*/) {
        Unsigned value = 0;
        std::memcpy(&value, &core.f[op.t], size);
        put(bytes, value);
    }
};

/// The left or right part of a register, for a value that is not aligned.
template <class Unsigned, bool Left>
struct Part {
    static constexpr std::uint32_t size = sizeof(Unsigned);
    static constexpr std::uint32_t alignment = 1;

    static Unsigned merge(Unsigned into, Unsigned from, std::uint32_t skew, bool upward) {
        const std::uint32_t bits = 8 * (Left ? skew : size - 1 - skew);
        const Unsigned mask = upward ? ~Unsigned{0} << bits : ~Unsigned{0} >> bits;
        return (into & ~mask) | (upward ? from << bits : from >> bits);
    }
    static void load(Core& core, const Op& op, const std::uint8_t* bytes, std::uint32_t skew) {
        const Unsigned merged = merge(static_cast<Unsigned>(core.r[op.t]), get<Unsigned>(bytes), skew, Left);
        core.r[op.d] = size == 4 ? widen(low(merged)) : merged;
    }
    static void store(const Core& core, const Op& op, std::uint8_t* bytes, std::uint32_t skew) {
        put(bytes, merge(get<Unsigned>(bytes), static_cast<Unsigned>(core.r[op.t]), skew, !Left));
    }
};

Address address_of(const Core& core, const Op& op) {
    return low(core.r[op.s]) + static_cast<std::uint32_t>(op.value);
}

template <Event Why>
[[gnu::cold, gnu::noinline]] const Op* leave_transfer(Core& core, const Op* op, std::int64_t fuel) {
    return core.leave(Why, op, fuel, address_of(core, *op));
}

template <class Kind>
const Op* load(Core& core, const Op* op, std::uint8_t* ram, std::int64_t fuel) {
    const std::uint32_t offset = ram_offset(address_of(core, *op));
    if (!is_in_ram(offset, Kind::alignment)) {
        return leave_transfer<Event::bad_read>(core, op, fuel);
    }
    const std::uint32_t skew = Kind::alignment == Kind::size ? 0 : offset % Kind::size;
    Kind::load(core, *op, ram + (offset - skew), skew);
    return run_next(core, op, ram, fuel);
}

template <class Kind>
const Op* store(Core& core, const Op* op, std::uint8_t* ram, std::int64_t fuel) {
    const std::uint32_t offset = ram_offset(address_of(core, *op));
    if (!is_in_ram(offset, Kind::alignment)) {
        return leave_transfer<Event::bad_write>(core, op, fuel);
    }
    const std::uint32_t skew = Kind::alignment == Kind::size ? 0 : offset % Kind::size;
    const bool* is_code = core.is_code + (offset - skew) / 4;
    if (is_code[0] || (Kind::size == 8 && is_code[1])) {
        return leave_transfer<Event::writes_code>(core, op, fuel);
    }
    Kind::store(core, *op, ram + (offset - skew), skew);
    return run_next(core, op, ram, fuel);
}

}  // namespace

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
