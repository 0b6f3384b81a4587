// Where an instruction leads, in terms that fit all three CPUs.
#pragma once

#include <cstdint>
#include <optional>

#include "cpu/memory.hpp"

namespace lockstep::cpu {

struct Flow {
    std::uint32_t size = 0;
    bool valid = true;
    bool continues = true;          ///< What follows it (and its delay slot) can run next, or after a return.
    bool conditional = false;       ///< It has two outcomes, which lead to different places.
    bool delayed = false;           ///< It has a delay slot.
    std::optional<Address> target;  ///< Unless it is computed.
};

/// An instruction's constant operand.
struct Constant {
    std::uint32_t value;
    unsigned bits;
};

/// Code is decoded ahead of running it, so what is outside memory reads as zero.
inline std::uint32_t peek(const Memory& memory, Address address, unsigned size) {
    std::array<std::uint8_t, 4> bytes{};
    for (unsigned i = 0; i < size; ++i) {
        bytes.at(i) = memory.contains(address + i, 1) ? memory.bytes(address + i, 1)[0] : 0;
    }
    return memory.decode(std::span(bytes).first(size));
}

constexpr std::uint32_t sign_extend(std::uint32_t value, unsigned bits) {
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(value << (32 - bits)) >> (32 - bits));
}

}  // namespace lockstep::cpu
