// Hints that take experiments.
#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "check/hints.hpp"
#include "value_source.hpp"

namespace lockstep {
namespace {

constexpr std::size_t most_edges = 3;
constexpr std::size_t fewest_witnesses = 5;

bool is_quantity(const Field& field) {
    return field.read && field.count == 1 && field.role != Role::derived && field.names.empty() &&
           field.limits().high - field.limits().low > 8;
}

class Prober {
public:
    Prober(const Fields& fields, const Values& start, const Probe& probe)
        : fields_(fields), start_(start), probe_(probe), quantities_(fields.where(is_quantity)) {}

    std::vector<std::string> edges() {
        std::vector<std::string> hints;
        for (const Field* field : quantities_) {
            if (hints.size() < most_edges && is_on_edge(*field)) {
                hints.push_back(
                    fmt::format("it differs only at exactly {} = {}, not beside it or at other values tried: look at a "
                                "comparison's edge",
                                field->name, to_text(field->type, start_[field->slot])));
            }
        }
        return hints;
    }

    /// A shift rounds down and a division toward zero, so they part by one, below zero, unless nothing is cut off.
    std::string rounding(std::size_t slot) {
        const std::vector<Sample> samples = sample(slot);
        std::set<Value> results;
        for (const Sample& one : samples) {
            if (one.gap != 0) {
                results.insert(one.result);
            }
        }
        if (results.size() < 3 ||
            std::ranges::any_of(samples, [](const Sample& one) { return one.gap < -1 || one.gap > 1; })) {
            return {};
        }
        const auto only_below_zero = [&](const auto& quantity) {
            const auto positive = std::ranges::count_if(samples, [&](const Sample& one) { return quantity(one) > 0; });
            return std::cmp_greater_equal(positive, fewest_witnesses) &&
                   std::ranges::all_of(samples, [&](const Sample& one) { return one.gap == 0 || quantity(one) < 0; }) &&
                   std::ranges::any_of(samples, [&](const Sample& one) { return one.gap == 0 && quantity(one) < 0; });
        };
        const auto hint = [&](const std::string& negative) {
            return fmt::format(
                "{} is off by one on negative values of {} only: look for a division in place of a shift",
                fields_.slot_name(slot), negative);
        };
        if (only_below_zero([](const Sample& one) { return one.result; })) {
            return hint("it");
        }
        for (const Field* field : quantities_) {
            if (is_signed(field->type) && only_below_zero([&](const Sample& one) { return one.start[field->slot]; })) {
                return hint(field->name);
            }
        }
        return {};
    }

private:
    struct Sample {
        Values start;
        Value result;
        Value gap;
    };

    /// Whether the sides agree with this value instead; nothing if it cannot be tried.
    std::optional<bool> agrees_with(const Field& field, Value value) const {
        Values state = start_;
        state[field.slot] = value;
        if (value == start_[field.slot] || !field.limits().contains(value)) {
            return std::nullopt;
        }
        const auto tried = probe_(state);
        return tried && state[field.slot] == value ? std::optional(tried->original == tried->port) : std::nullopt;
    }

    bool is_on_edge(const Field& field) {
        constexpr int far_values = 16;
        const Value here = start_[field.slot];
        std::vector<Value> others{here + 1, here - 1, here + 2, here - 2, here + 3, here - 3};
        if (field.type == Type::f32 && to_float(here) == 0) {
            others = {from_float(0x1p-20F), from_float(-0x1p-20F), from_float(1), from_float(-1)};
        }
        const std::size_t near = others.size();
        for (int i = 0; i < far_values; ++i) {
            // Rounding makes a float's faults come and go, so one of those has its far values close by too.
            others.push_back(field.type == Type::f32 && to_float(here) != 0 ? here + random_.between(-100'000, 100'000)
                                                                            : values_.draw(field, random_, false));
        }
        std::size_t near_agreeing = 0;
        for (std::size_t i = 0; i < others.size(); ++i) {
            const std::optional<bool> agrees = agrees_with(field, others[i]);
            if (agrees == false) {
                return false;
            }
            near_agreeing += agrees && i < near ? 1 : 0;
        }
        return near_agreeing >= 3;
    }

    std::vector<Sample> sample(std::size_t slot) {
        constexpr std::size_t tries_a_field = 24;
        std::vector<Sample> samples;
        for (const Field* field : quantities_) {
            for (std::size_t i = 0; i < tries_a_field; ++i) {
                Values state = start_;
                state[field->slot] = values_.draw(*field, random_, false);
                if (const auto tried = probe_(state)) {
                    const auto gap = static_cast<std::uint64_t>(tried->port[slot]) -
                                     static_cast<std::uint64_t>(tried->original[slot]);
                    samples.push_back({std::move(state), tried->original[slot], static_cast<Value>(gap)});
                }
            }
        }
        return samples;
    }

    const Fields& fields_;
    const Values& start_;
    const Probe& probe_;
    std::vector<const Field*> quantities_;
    ValueSource values_{{}};
    Random random_{1};
};

}  // namespace

std::vector<std::string> hints_from_probing(const Fields& fields, const Values& start, const Probe& probe) {
    std::vector<std::string> hints;
    try {
        Values state = start;
        const auto failing = probe(state);
        if (!failing || failing->original == failing->port) {
            return hints;
        }
        Prober prober(fields, state, probe);
        hints = prober.edges();
        for (std::size_t slot = 0; slot < start.size() && hints.empty(); ++slot) {
            const Value original = failing->original[slot];
            if (fields.owner_of(slot).type != Type::f32 &&
                (failing->port[slot] == original + 1 || failing->port[slot] == original - 1)) {
                if (std::string hint = prober.rounding(slot); !hint.empty()) {
                    hints.push_back(std::move(hint));
                }
            }
        }
    } catch (const Skipped&) {
        // The port takes only some starts, so there is no more to learn.
    } catch (const Error& error) {
        hints.push_back(std::string("a side failed on a state near this one: ") + error.what());
    }
    return hints;
}

}  // namespace lockstep
