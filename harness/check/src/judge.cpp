#include "check/judge.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/logged_value.hpp"

namespace lockstep {
namespace {

/// So that a log's 1.1 is within 0.1 of 1, though none of the three is exact in binary.
constexpr long double decimal_slack = 1 + 1e-9L;

Verdict compare_exactly(const Result& original, const Result& port) {
    if (original.outcome.exit != port.outcome.exit) {
        return Verdict::differ;
    }
    if (!original.outcome.completed()) {
        return Verdict::apart;
    }
    return original.state == port.state && original.outcome.strays.empty() && port.outcome.strays.empty()
               ? Verdict::agree
               : Verdict::differ;
}

void copy_slots(std::span<const std::size_t> slots, const Result& from, Result& to) {
    for (const std::size_t slot : slots) {
        to.state[slot] = from.state[slot];
    }
}

}  // namespace

Judge::Judge(const Fields& fields, const Leniency& leniency, std::string case_name, Decimals decimals)
    : fields_(fields), case_name_(std::move(case_name)), decimals_(std::move(decimals)), unseen_(fields.slots()) {
    for (const Field& field : fields) {
        if (const auto tolerance = leniency.tolerances.find(field.name); tolerance != leniency.tolerances.end()) {
            tolerances_.emplace_back(&field, tolerance->second);
        }
    }
    leave_out(
        fields.slots_where([&](std::size_t slot) { return leniency.ignored.contains(fields.owner_of(slot).name); }));
    note_not_compared(left_out_);
    for (std::size_t index = 0; index < leniency.deviations.size(); ++index) {
        Rule rule{index, &leniency.deviations[index]};
        for (const Comparison& comparison : rule.deviation->when) {
            if (const auto slot = fields.slot_named(comparison.field)) {
                rule.slots.push_back(*slot);
            }
        }
        const auto is_covered = [&](const Field& field) { return rule.deviation->covers_field(field.name); };
        if (rule.slots.size() == rule.deviation->when.size() && std::ranges::any_of(fields, is_covered) &&
            rule.deviation->covers_case(case_name_)) {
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
    if (fields_.slots_where([&](std::size_t slot) { return !unseen_[slot] && fields_.owner_of(slot).written; })
            .empty()) {
        throw Error(case_name_ + ": nothing would be compared: each field that it writes is ignored or not reported");
    }
}

void Judge::note_not_compared(std::span<const std::size_t> slots) {
    for (const std::size_t slot : slots) {
        not_compared_.insert(fields_.owner_of(slot).name);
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
    if (const std::vector<std::size_t>* omitted = partial.outcome.omitted) {
        if (noted_.insert(omitted).second) {
            note_unseen(*omitted);
            note_not_compared(*omitted);
        }
        copy_slots(*omitted, other, partial);
    }
}

std::optional<long double> Judge::decimal(Value value) const {
    return decimals_ ? decimals_(value) : std::nullopt;
}

long double Judge::number(const Field& field, Value value) const {
    return decimal(value).value_or(field.type == Type::f32 ? to_float(value) : static_cast<long double>(value));
}

bool Judge::is_within(const Field& field, Value one, Value other, double tolerance) const {
    if (field.angle && field.limits().contains(one) && field.limits().contains(other)) {
        return static_cast<double>(angle_between(field, one, other)) <= tolerance;
    }
    return std::abs(number(field, one) - number(field, other)) <=
           tolerance * (decimal(one) || decimal(other) ? decimal_slack : 1);
}

void Judge::level(Result& original, Result& port, std::string_view modelled) {
    if (modelled == exits::out_of_scope) {
        original.outcome.exit = port.outcome.exit = exits::out_of_scope;
    }
    fill_in(original, port, modelled);
    fill_in(port, original, modelled);
    if (!in_step_) {
        if (noted_.insert(&borrowed_).second) {
            note_not_compared(borrowed_);
        }
        copy_slots(borrowed_, original, port);
    }
    copy_slots(left_out_, original, port);
    if (!original.outcome.completed() || !port.outcome.completed()) {
        return;
    }
    for (const auto& [field, tolerance] : tolerances_) {
        for (std::size_t slot = field->slot; slot < field->slot + field->count; ++slot) {
            if (original.state[slot] != port.state[slot] &&
                is_within(*field, original.state[slot], port.state[slot], tolerance)) {
                port.state[slot] = original.state[slot];
                allowances_.close.insert(field->name);
            }
        }
    }
}

void Judge::apply(const Rule& rule, std::span<const Value> before, const Result& original, Result& port) {
    const Deviation& deviation = *rule.deviation;
    const auto holds = [&](std::size_t i) {
        const Field& field = fields_.owner_of(rule.slots[i]);
        return deviation.when[i].holds(static_cast<double>(number(field, before[rule.slots[i]])),
                                       field.type == Type::f32);
    };
    if (!deviation.when.empty() && (before.empty() || !deviation.when.holds(holds))) {
        return;
    }
    bool needed = false;
    if (deviation.fields.empty() && compare_exactly(original, port) == Verdict::differ) {
        port = original;
        needed = true;
    }
    for (const std::size_t slot : differing_slots(original, port)) {
        if (deviation.covers_field(fields_.owner_of(slot).name)) {
            port.state[slot] = original.state[slot];
            needed = true;
        }
    }
    ++allowances_.deviations[rule.index].applied;
    allowances_.deviations[rule.index].needed += needed ? 1 : 0;
    excused_ = excused_ || needed;
}

Verdict Judge::start(Result& original, Result& port) {
    level(original, port, "");
    return compare_exactly(original, port);
}

Verdict Judge::operator()(std::span<const Value> before, Result& original, Result& port, std::string_view modelled) {
    level(original, port, modelled);
    excused_ = false;
    for (const Rule& rule : rules_) {
        apply(rule, before, original, port);
    }
    return compare_exactly(original, port);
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
