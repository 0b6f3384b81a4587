#include "stubs/image.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace lockstep::stubs {

std::uint32_t Image::address_of(std::string_view label) const {
    const auto found = std::ranges::find(labels, label, &Symbol::name);
    if (found == labels.end()) {
        throw std::out_of_range("the assembly has no label " + std::string(label));
    }
    return found->address;
}

}  // namespace lockstep::stubs
