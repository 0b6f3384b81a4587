// Sets of a state's slots, in rising order.
#pragma once

#include <algorithm>
#include <numeric>

#include "model/field.hpp"
#include "model/outcome.hpp"

namespace lockstep {

inline std::vector<std::size_t> all_slots(const Fields& fields) {
    std::vector<std::size_t> slots(fields.slots());
    std::iota(slots.begin(), slots.end(), 0);
    return slots;
}

inline bool reports(const Outcome& outcome, std::size_t slot) {
    return outcome.omitted == nullptr || !std::ranges::binary_search(*outcome.omitted, slot);
}

inline std::vector<std::size_t> slots_outside(const Fields& fields, const std::vector<const Field*>& given) {
    std::vector<std::size_t> slots = all_slots(fields);
    std::erase_if(slots, [&](std::size_t slot) { return std::ranges::count(given, &fields.owner_of(slot)) != 0; });
    return slots;
}

}  // namespace lockstep
