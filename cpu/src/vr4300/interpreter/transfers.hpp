// Steps that load and store.
#pragma once

#include <cstring>

#include "vr4300/interpreter/core.hpp"

namespace lockstep::cpu::vr4300::threaded {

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

inline Address address_of(const Core& core, const Op& op) {
    return low(core.r[op.s]) + static_cast<std::uint32_t>(op.value);
}

[[gnu::cold]] const Op* stop_load(Core& core, const Op* op, std::uint8_t* ram, std::int64_t fuel);

template <class Kind>
[[gnu::cold, gnu::noinline]] const Op* stop_store(Core& core, const Op* op, std::uint8_t* /*ram*/, std::int64_t fuel) {
    const Address address = address_of(core, *op);
    const bool is_valid = is_in_ram(ram_offset(address), Kind::alignment);
    return core.leave(is_valid ? Event::writes_code : Event::bad_write, op, fuel, address);
}

template <class Kind>
struct Load {
    static bool run(Core& core, const Op& op, std::uint8_t* ram) {
        const std::uint32_t offset = ram_offset(address_of(core, op));
        if (!is_in_ram(offset, Kind::alignment)) [[unlikely]] {
            return false;
        }
        const std::uint32_t skew = Kind::alignment == Kind::size ? 0 : offset % Kind::size;
        Kind::load(core, op, ram + (offset - skew), skew);
        return true;
    }
    static constexpr Handler otherwise = stop_load;
};

template <class Kind>
struct Store {
    static bool run(Core& core, const Op& op, std::uint8_t* ram) {
        const std::uint32_t offset = ram_offset(address_of(core, op));
        if (!is_in_ram(offset, Kind::alignment)) [[unlikely]] {
            return false;
        }
        const std::uint32_t skew = Kind::alignment == Kind::size ? 0 : offset % Kind::size;
        const bool* is_code = core.is_code + (offset - skew) / 4;
        if (is_code[0] || (Kind::size == 8 && is_code[1])) [[unlikely]] {
            return false;
        }
        Kind::store(core, op, ram + (offset - skew), skew);
        return true;
    }
    static constexpr Handler otherwise = stop_store<Kind>;
};

}  // namespace lockstep::cpu::vr4300::threaded
