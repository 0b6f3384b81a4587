#include "check/difference.hpp"

#include <algorithm>

#include "check/hints.hpp"

namespace lockstep {
namespace {

Ending ending_of(const Outcome& outcome) {
    return {std::string(outcome.exit), outcome.cause, outcome.strays};
}

}  // namespace

std::vector<std::size_t> differing_slots(const Result& original, const Result& port) {
    std::vector<std::size_t> slots;
    const std::size_t meaningful = original.outcome.completed() && port.outcome.completed() ? port.state.size() : 0;
    for (std::size_t slot = 0; slot < meaningful; ++slot) {
        if (original.state[slot] != port.state[slot]) {
            slots.push_back(slot);
        }
    }
    return slots;
}

Difference difference_between(const Fields& fields, std::span<const Value> before, const Result& original,
                              const Result& port) {
    Difference difference{.original = ending_of(original.outcome), .port = ending_of(port.outcome)};
    for (const std::size_t slot : differing_slots(original, port)) {
        difference.fields.push_back({fields.slot_name(slot), fields.owner_of(slot).type,
                                     before.empty() ? std::nullopt : std::optional(before[slot]), original.state[slot],
                                     port.state[slot]});
    }
    difference.hints = hints_from_values(difference.fields);
    return difference;
}

std::vector<FieldValue> list_values(const Fields& fields, std::span<const Value> state, std::span<const Value> usual) {
    std::vector<FieldValue> values;
    for (std::size_t slot = 0; slot < state.size(); ++slot) {
        if (const Field& field = fields.owner_of(slot); field.count == 1 || state[slot] != usual[slot]) {
            values.push_back({fields.slot_name(slot), field.type, state[slot]});
        }
    }
    return values;
}

std::vector<std::string> Difference::names() const {
    std::vector<std::string> all(original.exit != port.exit ? 1 : 0, "exit");
    std::ranges::transform(fields, std::back_inserter(all), &FieldDifference::name);
    return all;
}

void Difference::set_path(std::string side, std::vector<PathStep> steps) {
    const auto is_blameless = [&](const std::string& name) {
        const auto names_it = [&](const std::string& stray) { return stray.find(name + ':') != std::string::npos; };
        return std::ranges::count(fields, name, &FieldDifference::name) == 0 &&
               std::ranges::none_of(original.strays, names_it) && std::ranges::none_of(port.strays, names_it);
    };
    for (PathStep& step : steps) {
        std::erase_if(step.last_wrote, is_blameless);
    }
    path = std::move(steps);
    path_side = path.empty() ? "" : std::move(side);
}

}  // namespace lockstep
