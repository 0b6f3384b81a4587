#include "diagnosis/wrong_limit.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

namespace lockstep {
namespace {

constexpr Value widest_band = 1024;
constexpr std::size_t most_symptoms = 4;

double number_in(const Fields& fields, const Result& result, std::size_t slot) {
    const Value value = result.state[slot];
    return number_of(fields.owner_of(slot).type, value);
}

/// Takes the results at four values in a row. Whether the middle step is out of line with the other two, in any field.
/// A step of one may be rounding, unless that field is among the `differing`.
bool turns(const Fields& fields, std::span<const Result> four, const std::vector<bool>& differing) {
    if (four[1].outcome.exit != four[2].outcome.exit) {
        return true;
    }
    if (!std::ranges::all_of(four, [](const Result& result) { return result.outcome.completed(); })) {
        return false;
    }
    for (std::size_t slot = 0; slot < fields.slots(); ++slot) {
        const auto step = [&](std::size_t i) {
            return std::abs(number_in(fields, four[i + 1], slot) - number_in(fields, four[i], slot));
        };
        const Field& field = fields.owner_of(slot);
        const bool rounds = field.type != Type::f32 && field.limits().high - field.limits().low > 255 &&
                            (differing.empty() || !differing[slot]);
        if (step(1) > 2 * std::max(step(0), step(2)) + (rounds ? 1 : 0)) {
            return true;
        }
    }
    return false;
}

/// One thing that differs, as a number. Nothing for a result that does not show it.
struct Symptom {
    std::string name;
    std::function<std::optional<double>(const Result&)> read;
};

std::vector<Symptom> symptoms_of(const Fields& fields, const Experiment& failing) {
    const std::string_view exit = failing.original.outcome.exit;
    if (exit != failing.port.outcome.exit) {
        return {{"the exit", [exit](const Result& result) { return result.outcome.exit == exit ? 0.0 : 1.0; }}};
    }
    std::vector<Symptom> symptoms;
    for (std::size_t slot = 0; slot < fields.slots() && symptoms.size() < most_symptoms; ++slot) {
        if (failing.original.state[slot] == failing.port.state[slot]) {
            continue;
        }
        const auto read = [&fields, slot](const Result& result) {
            return result.outcome.completed() ? std::optional(number_in(fields, result, slot)) : std::nullopt;
        };
        symptoms.push_back({fields.slot_name(slot), read});
    }
    return symptoms;
}

class BandSearch {
public:
    BandSearch(const Fields& fields, const Variation& variation, const Experiment& failing)
        : fields_(fields), variation_(variation) {
        tried_.emplace(variation.here, failing);
    }

    std::string hint(const Symptom& symptom) {
        const std::optional<Value> low = end_of_band(symptom, -1);
        const std::optional<Value> high = low ? end_of_band(symptom, 1) : std::nullopt;
        if (!low || !high || *low == *high || !differs_only_within(symptom, *low, *high) ||
            differing_slots(*low) != differing_slots(*high)) {
            return {};
        }
        // Where both sides change course, the end is that of a branch or of some terrain, and the fault lies within.
        const std::string_view first = side_that_turns(*low - 1);
        const std::string_view second = side_that_turns(*high);
        if (first.empty() || second.empty() || first == second) {
            return {};
        }
        return fmt::format(
            "{0} differs only for {1} from {2} to {3}: the {4} changes course at {2} and the {5} at {6}: look for a "
            "wrong limit",
            symptom.name, variation_.field.name, *low, *high, first, second, *high + 1);
    }

private:
    struct Reading {
        double original;
        double port;
    };

    const std::optional<Experiment>& at(Value value) {
        const auto [place, is_new] = tried_.try_emplace(value);
        if (is_new) {
            place->second = variation_.run(value);
        }
        return place->second;
    }

    std::optional<Reading> read(const Symptom& symptom, Value value) {
        const std::optional<Experiment>& tried = at(value);
        if (!tried) {
            return std::nullopt;
        }
        const std::optional<double> original = symptom.read(tried->original);
        const std::optional<double> port = symptom.read(tried->port);
        return original && port ? std::optional(Reading{*original, *port}) : std::nullopt;
    }

    /// A value that cannot be tried neither differs nor agrees.
    bool differs(const Symptom& symptom, Value value) {
        const auto reading = read(symptom, value);
        return reading && reading->original != reading->port;
    }

    bool agrees(const Symptom& symptom, Value value) {
        const auto reading = read(symptom, value);
        return reading && reading->original == reading->port;
    }

    std::vector<bool> differing_slots(Value value) {
        std::vector<bool> differing;
        if (const auto& tried = at(value); tried && tried->original.outcome.exit == tried->port.outcome.exit) {
            std::ranges::transform(tried->original.state, tried->port.state, std::back_inserter(differing),
                                   std::not_equal_to());
        }
        return differing;
    }

    /// The last value that differs, going up (1) or down (-1).
    std::optional<Value> end_of_band(const Symptom& symptom, Value direction) {
        const auto away = [&](Value distance) { return variation_.here + direction * distance; };
        Value outside = 1;
        for (; differs(symptom, away(outside)); outside *= 2) {
            if (outside == widest_band) {
                return std::nullopt;
            }
        }
        Value inside = outside / 2;
        while (outside - inside > 1) {
            const Value middle = (inside + outside) / 2;
            (differs(symptom, away(middle)) ? inside : outside) = middle;
        }
        return away(inside);
    }

    bool differs_only_within(const Symptom& symptom, Value low, Value high) {
        constexpr Value parts = 7;
        for (Value beyond = 1; beyond <= 3; ++beyond) {
            if (!agrees(symptom, low - beyond) || !agrees(symptom, high + beyond)) {
                return false;
            }
        }
        for (Value part = 1; part < parts; ++part) {
            if (!differs(symptom, low + (high - low) * part / parts)) {
                return false;
            }
        }
        return std::ranges::none_of(variation_.far_values, [&](Value value) {
            return (value < low || value > high) && differs(symptom, value);
        });
    }

    /// The side that changes course between this value and the next, if only one does.
    std::string_view side_that_turns(Value value) {
        std::vector<Result> original;
        std::vector<Result> port;
        for (Value near = value - 1; near <= value + 2; ++near) {
            const std::optional<Experiment>& tried = at(near);
            if (!tried) {
                return {};
            }
            original.push_back(tried->original);
            port.push_back(tried->port);
        }
        const std::vector<bool> differing = differing_slots(variation_.here);
        const bool original_turns = turns(fields_, original, differing);
        if (original_turns == turns(fields_, port, differing)) {
            return {};
        }
        return original_turns ? "original" : "port";
    }

    const Fields& fields_;
    const Variation& variation_;
    std::map<Value, std::optional<Experiment>> tried_;
};

}  // namespace

std::string wrong_limit_hint(const Fields& fields, const Experiment& failing, const Variation& variation) {
    BandSearch search(fields, variation, failing);
    for (const Symptom& symptom : symptoms_of(fields, failing)) {
        if (std::string hint = search.hint(symptom); !hint.empty()) {
            return hint;
        }
    }
    return {};
}

}  // namespace lockstep
