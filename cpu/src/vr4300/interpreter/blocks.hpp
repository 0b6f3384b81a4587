// Code that has been made into operations. A block has one way in, and goes on past branches that are not taken.
#pragma once

#include <set>
#include <vector>

#include "address_map.hpp"
#include "vr4300/interpreter/core.hpp"

namespace lockstep::cpu::vr4300::threaded {

class Blocks {
public:
    Blocks(const Memory& memory, Core& core);

    /// The block that starts at an aligned address in memory. At a breakpoint, its first operation is the stop.
    /// Making it may forget all others.
    const Op* at(Address address);
    /// The same for the target of a branch that has come to an Event::link, and from now on leads straight there.
    const Op* link(const Op* stub);

    /// For a store that has come to an Event::writes_code. It forgets all blocks, and makes one of that store alone,
    /// with its branch if it is in a delay slot.
    const Op* isolate(const Op* store);

    /// Of the instruction that it was made from.
    Address address_of(const Op* op) const { return origins_[index_of(op)] & ~in_slot; }

    void stop_at(Address address);
    bool stops_at(Address address) const { return breakpoints_.contains(address); }

    /// The host is about to put these bytes in memory.
    void before_load(Address address, std::span<const std::uint8_t> bytes);

private:
    class Translator;

    /// Set in the origin of a delay slot.
    static constexpr Address in_slot = 1;

    void forget();

    std::size_t index_of(const Op* op) const { return static_cast<std::size_t>(op - ops_.data()); }

    const Memory& memory_;
    std::vector<Op> ops_;  ///< Never moves.
    std::vector<Address> origins_;
    AddressMap<std::uint32_t> entries_;
    AddressMap<bool> is_code_;
    std::vector<Address> code_;  ///< The words that are set in either map.
    std::set<Address> breakpoints_;
};

}  // namespace lockstep::cpu::vr4300::threaded
