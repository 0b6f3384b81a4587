// The bytes that a call read before it wrote them.
#pragma once

#include <vector>

#include "address_map.hpp"
#include "cpu/memory.hpp"

namespace lockstep::cpu {

class InputList {
public:
    InputList(const Memory& memory, Address address_mask)
        : memory_(memory), lines_(physical_mask(address_mask)), is_touched_(address_mask) {}

    const std::vector<Address>& inputs() const { return inputs_; }

    /// The bytes must be in memory.
    void read(Address address, std::uint32_t size);
    void write(Address address, std::uint32_t size);
    void clear();

private:
    bool touch_first(Address address);

    const Memory& memory_;
    Address lines_;
    AddressMap<bool> is_touched_;
    std::vector<Address> touched_;
    std::vector<Address> inputs_;
};

}  // namespace lockstep::cpu
