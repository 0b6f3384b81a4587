#include "model/scenario.hpp"

#include <algorithm>

namespace lockstep {

const Circumstances& InputRun::circumstances() const {
    static const Circumstances none;
    return around ? *around : none;
}

std::size_t Scenario::frames() const {
    std::size_t total = 0;
    for (const InputRun& run : inputs) {
        total += run.frames;
    }
    return total;
}

void Scenario::append(const Input& input, Circumstances around) {
    const bool changes = around.scene.data || !around.set.empty();
    if (inputs.empty() || inputs.back().input != input || changes ||
        inputs.back().circumstances().outside != around.outside) {
        const bool is_plain = !changes && around.outside.empty();
        inputs.push_back({0, input, is_plain ? nullptr : std::make_shared<const Circumstances>(std::move(around))});
    }
    ++inputs.back().frames;
}

std::vector<std::size_t> SavedCall::unstated_slots() const {
    const Fields& fields = routine->fields;
    return fields.slots_where(
        [&](std::size_t slot) { return std::ranges::count(expected, &fields.owner_of(slot)) == 0; });
}

}  // namespace lockstep
