// Recognises a comparison with the wrong constant: the sides differ between the two limits, and only there.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "check/hints.hpp"

namespace lockstep {

/// Varies one integer field of a failing start, in which it is `here`.
class BandSearch {
public:
    /// Nothing if that value cannot be tried.
    using Run = std::function<std::optional<Experiment>(Value)>;

    BandSearch(const Fields& fields, const Experiment& failing, const Field& field, Value here, Values far_values,
               Run run)
        : fields_(fields),
          failing_(failing),
          field_(field),
          here_(here),
          far_values_(std::move(far_values)),
          run_(std::move(run)) {
        tried_.emplace(here, failing);
    }

    /// Empty unless the experiments show such a pair of limits.
    std::string hint() {
        if (failing_.original.outcome.exit != failing_.port.outcome.exit) {
            return hint_on(std::nullopt);
        }
        std::string found;
        for (std::size_t slot = 0, symptoms = 0; slot < fields_.slots() && symptoms < most_symptoms && found.empty();
             ++slot) {
            if (failing_.original.state[slot] != failing_.port.state[slot]) {
                found = hint_on(slot);
                ++symptoms;
            }
        }
        return found;
    }

private:
    static constexpr Value widest_band = 1024;
    static constexpr std::size_t most_symptoms = 4;

    /// One thing that differs: a slot, or else the exit.
    using Symptom = std::optional<std::size_t>;

    std::string hint_on(Symptom symptom) {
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
            symptom ? fields_.slot_name(*symptom) : "the exit", field_.name, *low, *high, first, second, *high + 1);
    }

    const std::optional<Experiment>& at(Value value) {
        const auto [place, is_new] = tried_.try_emplace(value);
        if (is_new) {
            place->second = run_(value);
        }
        return place->second;
    }

    double number_in(const Result& result, std::size_t slot) const {
        return number_of(fields_.owner_of(slot).type, result.state[slot]);
    }

    /// Whether the sides differ so at this value. Nothing if it cannot be tried, or the results cannot show that.
    std::optional<bool> shows(Symptom symptom, Value value) {
        const std::optional<Experiment>& tried = at(value);
        if (!tried) {
            return std::nullopt;
        }
        const auto& [original, port] = *tried;
        if (!symptom) {
            const std::string_view exit = failing_.original.outcome.exit;
            return (original.outcome.exit == exit) != (port.outcome.exit == exit);
        }
        if (!original.outcome.completed() || !port.outcome.completed()) {
            return std::nullopt;
        }
        return number_in(original, *symptom) != number_in(port, *symptom);
    }

    bool differs(Symptom symptom, Value value) { return shows(symptom, value).value_or(false); }

    std::vector<bool> differing_slots(Value value) {
        std::vector<bool> differing;
        if (const auto& tried = at(value); tried && tried->original.outcome.exit == tried->port.outcome.exit) {
            std::ranges::transform(tried->original.state, tried->port.state, std::back_inserter(differing),
                                   std::not_equal_to());
        }
        return differing;
    }

    /// The last value that differs, going up (1) or down (-1).
    std::optional<Value> end_of_band(Symptom symptom, Value direction) {
        const auto away = [&](Value distance) { return here_ + direction * distance; };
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

    bool differs_only_within(Symptom symptom, Value low, Value high) {
        constexpr Value parts = 7;
        for (Value beyond = 1; beyond <= 3; ++beyond) {
            if (shows(symptom, low - beyond).value_or(true) || shows(symptom, high + beyond).value_or(true)) {
                return false;
            }
        }
        for (Value part = 1; part < parts; ++part) {
            if (!differs(symptom, low + (high - low) * part / parts)) {
                return false;
            }
        }
        return std::ranges::none_of(
            far_values_, [&](Value value) { return (value < low || value > high) && differs(symptom, value); });
    }

    /// Takes the results at four values in a row. Whether the middle step is out of line with the other two, in any
    /// field. A step of one may be rounding, unless that field is among the `differing`.
    bool turns(std::span<const Result> four, const std::vector<bool>& differing) const {
        if (four[1].outcome.exit != four[2].outcome.exit) {
            return true;
        }
        if (!std::ranges::all_of(four, [](const Result& result) { return result.outcome.completed(); })) {
            return false;
        }
        for (std::size_t slot = 0; slot < fields_.slots(); ++slot) {
            const auto step = [&](std::size_t i) {
                return std::abs(number_in(four[i + 1], slot) - number_in(four[i], slot));
            };
            const Field& field = fields_.owner_of(slot);
            const bool rounds = field.type != Type::f32 && field.limits().high - field.limits().low > 255 &&
                                (differing.empty() || !differing[slot]);
            if (step(1) > 2 * std::max(step(0), step(2)) + (rounds ? 1 : 0)) {
                return true;
            }
        }
        return false;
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
        const std::vector<bool> differing = differing_slots(here_);
        const bool original_turns = turns(original, differing);
        if (original_turns == turns(port, differing)) {
            return {};
        }
        return original_turns ? "original" : "port";
    }

    const Fields& fields_;
    const Experiment& failing_;
    const Field& field_;
    Value here_;
    Values far_values_;
    Run run_;
    std::map<Value, std::optional<Experiment>> tried_;
};

}  // namespace lockstep
