#include "check/judge.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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

}  // namespace

Judge::Judge(const Fields& fields, const Leniency& leniency, std::string case_name, bool port_is_reference)
    : fields_(fields),
      case_name_(std::move(case_name)),
      port_is_reference_(port_is_reference),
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

void Judge::fill_in(Result& partial, const Result& other) {
    if (partial.outcome.exit == exits::unstated) {
        exit_unstated_ = true;
        partial.outcome.exit = other.outcome.exit == exits::unstated ? exits::returned : other.outcome.exit;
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
            const double gap = number_of(field->type, original.state[slot]) - number_of(field->type, port.state[slot]);
            if (original.state[slot] != port.state[slot] && std::abs(gap) <= tolerance) {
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
    if (deviation.fields.empty() && judge(original, port, port_is_reference_) == Verdict::differ) {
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
    fill_in(original, port);
    fill_in(port, original);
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
    return judge(original, port, port_is_reference_);
}

Allowances Judge::take_allowances() {
    Allowances taken = std::exchange(allowances_, {});
    allowances_.deviations.resize(taken.deviations.size());
    taken.not_compared = not_compared_;
    if (exit_unstated_) {
        taken.not_compared.insert("exit");
    }
    return taken;
}

}  // namespace lockstep
