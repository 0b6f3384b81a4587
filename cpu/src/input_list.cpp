#include "input_list.hpp"

#include "basic_machine.hpp"
#include "cpu/inputs.hpp"

namespace lockstep::cpu {

bool InputList::touch_first(Address address) {
    if (std::exchange(is_touched_[address], true)) {
        return false;
    }
    touched_.push_back(address);
    return true;
}

void InputList::read(Address address, std::uint32_t size) {
    for (; size > 0; --size, ++address) {
        if (!touch_first(address)) {
            continue;
        }
        if (const Region& region = *memory_.region_of(address, 1); region.writable) {
            inputs_.push_back(region.at + ((address - region.at) & lines_));
        }
    }
}

void InputList::write(Address address, std::uint32_t size) {
    for (; size > 0; --size, ++address) {
        touch_first(address);
    }
}

void InputList::clear() {
    for (const Address address : touched_) {
        is_touched_[address] = false;
    }
    touched_.clear();
    inputs_.clear();
}

const std::vector<Address>& list_inputs(Machine& machine) {
    return dynamic_cast<BasicMachine&>(machine).list_inputs();
}

}  // namespace lockstep::cpu
