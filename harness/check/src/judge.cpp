#include "check/judge.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/logged_value.hpp"

namespace lockstep {
namespace {

std::optional<std::size_t> slot_named(const Fields& fields, std::string_view name) {
    if (const Field* field = fields.find(name.substr(0, name.find('[')))) {
        for (std::size_t slot = field->slot; slot < field->slot + field->count; ++slot) {
            if (fields.slot_name(slot) == name) {
                return slot;
            }
        }
    }
    return std::nullopt;
}

double gap_between(const Field& field, Value one, Value other) {
    if (field.angle && field.limits().contains(one) && field.limits().contains(other)) {
        return static_cast<double>(angle_between(field, one, other));
    }
    return std::abs(number_of(field.type, one) - number_of(field.type, other));
}

}  // namespace

Judge::Judge(const Fields& fields, const Leniency& leniency, std::string case_name, ReferenceExit reference_exit)
    : fields_(fields),
      case_name_(std::move(case_name)),
      reference_exit_(std::move(reference_exit)),
      unseen_(fields.slots()) {
    for (const Field& field : fields) {
        if (const auto tolerance = leniency.tolerances.find(field.name); tolerance != leniency.tolerances.end()) {
            tolerances_.emplace_back(&field, tolerance->second);
        }
        if (leniency.ignored.contains(field.name)) {
            not_compared_.insert(field.name);
            for (std::size_t i = 0; i < field.count; ++i) {
                left_out_.push_back(field.slot + i);
            }
        }
    }
    note_unseen(left_out_);
    for (std::size_t index = 0; index < leniency.deviations.size(); ++index) {
        Rule rule{index, &leniency.deviations[index]};
        for (const Comparison& comparison : rule.deviation->when) {
            if (const auto slot = slot_named(fields, comparison.field)) {
                rule.slots.push_back(*slot);
            }
        }
        const bool has_its_fields =
            rule.slots.size() == rule.deviation->when.size() &&
            std::ranges::any_of(fields, [&](const Field& field) { return rule.deviation->covers_field(field.name); });
        if (has_its_fields && rule.deviation->covers_case(case_name_)) {
            rules_.push_back(std::move(rule));
        }
    }
    allowances_.deviations.resize(leniency.deviations.size());
}

void Judge::leave_out(std::span<const std::size_t> slots) {
    left_out_.insert(left_out_.end(), slots.begin(), slots.end());
    note_unseen(slots);
}

void Judge::borrow(std::span<const std::size_t> slots) {
    borrowed_.assign(slots.begin(), slots.end());
    note_unseen(slots);
}

void Judge::note_unseen(std::span<const std::size_t> slots) {
    for (const std::size_t slot : slots) {
        unseen_[slot] = true;
    }
    for (const Field& field : fields_) {
        for (std::size_t i = 0; field.written && i < field.count; ++i) {
            if (!unseen_[field.slot + i]) {
                return;
            }
        }
    }
    throw Error(case_name_ + ": nothing would be compared: each field that it writes is ignored or not reported");
}

void Judge::note_omissions(const Outcome& outcome) {
    if (outcome.omitted != nullptr && omissions_seen_.insert(outcome.omitted).second) {
        note_unseen(*outcome.omitted);
        for (const std::size_t slot : *outcome.omitted) {
            not_compared_.insert(fields_.owner_of(slot).name);
        }
    }
}

void Judge::blank_unseen(std::span<Value> state) const {
    for (std::size_t slot = 0; slot < state.size(); ++slot) {
        state[slot] = unseen_[slot] ? 0 : state[slot];
    }
}

/// A port that names no exits cannot say that the console would crash, so it is let off where the reference agrees.
void Judge::fill_in(Result& partial, const Result& other, std::string_view modelled) {
    if (partial.outcome.exit == exits::unstated) {
        exit_unstated_ = true;
        const bool should_stop =
            modelled.empty() ? other.outcome.exit != exits::out_of_scope : !Outcome{modelled}.completed();
        const bool follows = other.outcome.completed() ? other.outcome.exit != exits::unstated : should_stop;
        partial.outcome.exit = follows ? other.outcome.exit : exits::returned;
    }
    if (partial.outcome.omitted != nullptr) {
        note_omissions(partial.outcome);
        for (const std::size_t slot : *partial.outcome.omitted) {
            partial.state[slot] = other.state[slot];
        }
    }
}

void Judge::apply_tolerances(const Result& original, Result& port) {
    for (const auto& [field, tolerance] : tolerances_) {
        for (std::size_t slot = field->slot; slot < field->slot + field->count; ++slot) {
            if (original.state[slot] != port.state[slot] &&
                gap_between(*field, original.state[slot], port.state[slot]) <= tolerance) {
                port.state[slot] = original.state[slot];
                allowances_.close.insert(field->name);
            }
        }
    }
}

void Judge::apply(const Rule& rule, std::span<const Value> before, const Result& original, Result& port) {
    const Deviation& deviation = *rule.deviation;
    const auto holds = [&](std::size_t i) {
        const Type type = fields_.owner_of(rule.slots[i]).type;
        return deviation.when[i].holds(number_of(type, before[rule.slots[i]]), type == Type::f32);
    };
    if (!deviation.when.holds(holds)) {
        return;
    }
    bool needed = false;
    if (deviation.fields.empty() && judge(original, port) == Verdict::differ) {
        port = original;
        needed = true;
    } else if (original.outcome.completed() && port.outcome.completed()) {
        for (const Field& field : fields_) {
            const auto wanted = field.in(std::span(original.state));
            if (deviation.covers_field(field.name) && !std::ranges::equal(wanted, field.in(std::span(port.state)))) {
                std::ranges::copy(wanted, &port.state[field.slot]);
                needed = true;
            }
        }
    }
    ++allowances_.deviations[rule.index].applied;
    allowances_.deviations[rule.index].needed += needed ? 1 : 0;
    excused_ = excused_ || needed;
}

Verdict Judge::operator()(std::span<const Value> before, Result& original, Result& port) {
    std::string_view modelled;
    if (reference_exit_ && original.outcome.exit != port.outcome.exit &&
        !(original.outcome.completed() && port.outcome.completed())) {
        modelled = reference_exit_(before, original, port);
    }
    if (modelled == exits::out_of_scope) {
        original.outcome.exit = port.outcome.exit = exits::out_of_scope;
    }
    fill_in(original, port, modelled);
    fill_in(port, original, modelled);
    if (!in_step_) {
        borrowed_in_vain_ = true;
        for (const std::size_t slot : borrowed_) {
            port.state[slot] = original.state[slot];
        }
    }
    for (const std::size_t slot : left_out_) {
        port.state[slot] = original.state[slot];
    }
    if (original.outcome.completed() && port.outcome.completed()) {
        apply_tolerances(original, port);
    }
    excused_ = false;
    for (const Rule& rule : rules_) {
        if (!before.empty()) {
            apply(rule, before, original, port);
        }
    }
    return judge(original, port);
}

Allowances Judge::take_allowances() {
    Allowances taken = std::exchange(allowances_, {});
    allowances_.deviations.resize(taken.deviations.size());
    taken.not_compared = not_compared_;
    for (const std::size_t slot : borrowed_in_vain_ ? std::span(borrowed_) : std::span<std::size_t>()) {
        taken.not_compared.insert(fields_.owner_of(slot).name);
    }
    if (exit_unstated_) {
        taken.not_compared.insert("exit");
    }
    return taken;
}

}  // namespace lockstep
