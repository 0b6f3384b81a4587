#include "model/scenario.hpp"

#include <algorithm>

namespace lockstep {

std::size_t Scenario::frames() const {
    std::size_t total = 0;
    for (const InputRun& run : inputs) {
        total += run.frames;
    }
    return total;
}

void Scenario::append(const Input& input, const Scene& scene, std::string_view outside) {
    if (inputs.empty() || inputs.back().input != input || scene.data || inputs.back().outside != outside) {
        inputs.push_back({0, input, scene, std::string(outside)});
    }
    ++inputs.back().frames;
}

std::vector<std::size_t> SavedCall::unstated_slots() const {
    const Fields& fields = routine->fields;
    return fields.slots_where(
        [&](std::size_t slot) { return std::ranges::count(expected, &fields.owner_of(slot)) == 0; });
}

}  // namespace lockstep
