// Hints that take experiments.
#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "check/hints.hpp"
#include "diagnosis/wrong_limit.hpp"
#include "value_source.hpp"

namespace lockstep {
namespace {

constexpr std::size_t most_edges = 3;
constexpr std::size_t fewest_witnesses = 5;
constexpr std::size_t far_values = 16;

bool has_more_values_than(const Field& field, Value count) {
    return field.limits().high - field.limits().low >= count;
}

bool is_quantity(const Field& field) {
    return field.read && field.count == 1 && field.role != Role::derived && field.names.empty() &&
           has_more_values_than(field, 9);
}

/// A row of a small map, or a counter at rest, is a case of its own whatever the fault.
bool is_always_special(const Field& field, Value value) {
    return !has_more_values_than(field, 32) || (field.type != Type::f32 && value == 0 && field.limits().low == 0);
}

bool exits_differ(const Experiment& tried) {
    return tried.original.outcome.exit != tried.port.outcome.exit;
}

bool agrees(const Experiment& tried) {
    return !exits_differ(tried) && tried.original.state == tried.port.state;
}

/// The value that lies some steps from another. A float's step is wide, since the code may compare a sum, which absorbs
/// its last bits.
Value beside(const Field& field, Value value, int steps) {
    constexpr Value float_step = 256;
    if (field.type != Type::f32) {
        return value + steps;
    }
    return to_float(value) == 0 ? from_float(0x1p-20F * static_cast<float>(steps)) : value + steps * float_step;
}

class Prober {
public:
    Prober(const Fields& fields, const Values& start, const Probe& probe, Experiment failing)
        : fields_(fields),
          start_(start),
          probe_(probe),
          failing_(std::move(failing)),
          quantities_(fields.where(is_quantity)) {}

    std::vector<std::string> hints() {
        std::vector<std::string> edges;
        std::vector<std::string> lone_values;
        for (const Field* field : quantities_) {
            if (edges.size() == most_edges || !differs_only_here(*field)) {
                continue;
            }
            std::string place = fmt::format("{} = {}", field->name, to_text(field->type, start_[field->slot]));
            if (is_between_two_paths(*field)) {
                edges.push_back(only_at(place, "a comparison's edge"));
            } else if (!is_always_special(*field, start_[field->slot])) {
                lone_values.push_back(std::move(place));
            }
        }
        if (!edges.empty()) {
            return edges;
        }
        const Difference difference = difference_between(fields_, start_, failing_.original, failing_.port);
        // More than two are fields that must fit one another, as a height and a jump's counter do.
        if (!lone_values.empty() && lone_values.size() <= 2 && difference.hints.empty()) {
            return {only_at(fmt::to_string(fmt::join(lone_values, " and ")), "what is done in that one case")};
        }
        for (std::size_t slot = 0; slot < start_.size() && !exits_differ(failing_); ++slot) {
            if (fields_.owner_of(slot).type != Type::f32 && is_one(gap(failing_, slot))) {
                if (std::string hint = rounding(slot); !hint.empty()) {
                    return {std::move(hint)};
                }
            }
        }
        return difference.hints.empty() ? wrong_limits() : std::vector<std::string>();
    }

private:
    struct Sample {
        const Field* varied;
        Values start;
        Value result;
        Value gap;
    };

    static std::string only_at(const std::string& place, std::string_view suspect) {
        return fmt::format("it differs only at exactly {}, not beside it or at other values tried: look at {}", place,
                           suspect);
    }

    static bool is_one(Value gap) { return gap == 1 || gap == -1; }

    static Value gap(const Experiment& tried, std::size_t slot) {
        return static_cast<Value>(static_cast<std::uint64_t>(tried.port.state[slot]) -
                                  static_cast<std::uint64_t>(tried.original.state[slot]));
    }

    Values draw(const Field& field, std::size_t count) {
        Values drawn(count);
        std::ranges::generate(drawn, [&] { return values_.draw(field, random_, false); });
        return drawn;
    }

    /// Nothing if that value cannot be tried.
    std::optional<Experiment> try_with(const Field& field, Value value) const {
        const Value here = start_[field.slot];
        if ((field.type == Type::f32 ? to_float(value) == to_float(here) : value == here) ||
            !field.limits().contains(value)) {
            return std::nullopt;
        }
        Values state = start_;
        state[field.slot] = value;
        auto tried = probe_(state);
        return state[field.slot] == value ? std::move(tried) : std::nullopt;
    }

    bool differs_only_here(const Field& field) {
        const Value here = start_[field.slot];
        int near_agreeing = 0;
        for (const int steps : {1, -1, 2, -2, 3, -3}) {
            const auto tried = try_with(field, beside(field, here, steps));
            if (tried && !agrees(*tried)) {
                return false;
            }
            near_agreeing += tried ? 1 : 0;
        }
        for (std::size_t i = 0; i < far_values; ++i) {
            // Rounding makes a float's faults come and go, so one of those has its far values close by too.
            const auto tried = try_with(field, field.type == Type::f32 && to_float(here) != 0
                                                   ? here + random_.between(-100'000, 100'000)
                                                   : values_.draw(field, random_, false));
            if (tried && !agrees(*tried)) {
                return false;
            }
        }
        return near_agreeing >= 3;
    }

    /// On a comparison's edge, one side goes the way of the values below, and the other the way of those above.
    bool is_between_two_paths(const Field& field) const {
        const auto below = try_with(field, beside(field, start_[field.slot], -1));
        const auto above = try_with(field, beside(field, start_[field.slot], 1));
        if (exits_differ(failing_)) {
            return !below || !above || below->original.outcome.exit != above->original.outcome.exit;
        }
        for (std::size_t slot = 0; slot < start_.size() && below && above; ++slot) {
            const auto number = [&](const Result& result) {
                return number_of(fields_.owner_of(slot).type, result.state[slot]);
            };
            const double middle = (number(failing_.original) + number(failing_.port)) / 2;
            if (number(failing_.original) != number(failing_.port) &&
                (number(below->original) < middle) != (number(above->original) < middle)) {
                return true;
            }
        }
        return false;
    }

    std::vector<std::string> wrong_limits() {
        std::vector<std::string> limits;
        for (const Field* field : quantities_) {
            if (field->type == Type::f32 || limits.size() == most_edges) {
                continue;
            }
            BandSearch search(fields_, failing_, *field, start_[field->slot], draw(*field, far_values),
                              [&](Value value) { return try_with(*field, value); });
            if (std::string hint = search.hint(); !hint.empty()) {
                limits.push_back(std::move(hint));
            }
        }
        return limits;
    }

    /// A shift rounds down and a division toward zero, so they part by one, below zero, unless nothing is cut off.
    std::string rounding(std::size_t slot) {
        const std::vector<Sample> samples = sample(slot);
        if (std::ranges::any_of(samples, [](const Sample& one) { return one.gap != 0 && !is_one(one.gap); })) {
            return {};
        }
        // A field that only opens the way to the fault gives the same result at all its values.
        const auto spreads = [&](const Field* varied) {
            std::set<Value> results;
            for (const Sample& one : samples) {
                if (one.gap != 0 && (varied == nullptr || one.varied == varied)) {
                    results.insert(one.result);
                }
            }
            return results.size() >= 3;
        };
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
        if (spreads(nullptr) && only_below_zero([](const Sample& one) { return one.result; })) {
            return hint(fields_.slot_name(slot));
        }
        for (const Field* field : quantities_) {
            if (is_signed(field->type) && spreads(field) &&
                only_below_zero([&](const Sample& one) { return one.start[field->slot]; })) {
                return hint(field->name);
            }
        }
        return {};
    }

    std::vector<Sample> sample(std::size_t slot) {
        constexpr std::size_t tries_a_field = 24;
        std::vector<Sample> samples;
        for (const Field* field : quantities_) {
            Values values = draw(*field, tries_a_field);
            if (field->type != Type::f32) {
                // A multiple of any likely divisor, below zero: nothing is cut off there.
                values.insert(values.begin(), fit(*field, -256));
            }
            for (const Value value : values) {
                Values state = start_;
                state[field->slot] = value;
                if (const auto tried = probe_(state); tried && !exits_differ(*tried)) {
                    samples.push_back({field, std::move(state), tried->original.state[slot], gap(*tried, slot)});
                }
            }
        }
        return samples;
    }

    const Fields& fields_;
    const Values& start_;
    const Probe& probe_;
    Experiment failing_;
    std::vector<const Field*> quantities_;
    ValueSource values_{{}};
    Random random_{1};
};

/// A crash on a nearby state is another fault, so it gets only a line: what was changed, and how the side failed.
std::string failure_hint(const Fields& fields, const Values& start, const Values& tried, std::string_view message) {
    const auto slot = static_cast<std::size_t>(std::ranges::mismatch(start, tried).in1 - start.begin());
    const std::string place = slot == start.size() ? "when started from this state"
                                                   : fmt::format("with {} = {} instead", fields.slot_name(slot),
                                                                 to_text(fields.owner_of(slot).type, tried[slot]));
    return fmt::format("a side fails {}: {}", place, message.substr(0, message.find('\n')));
}

}  // namespace

std::vector<std::string> hints_from_probing(const Fields& fields, const Values& start, const Probe& probe) {
    constexpr std::size_t most_failures = 3;  // Each may cost a whole timeout.
    Values state = start;
    std::vector<std::string> failures;
    const Probe surviving = [&](Values& nearby) -> std::optional<Experiment> {
        const Values asked = nearby;
        try {
            return probe(nearby);
        } catch (const Skipped&) {
            throw;
        } catch (const Error& error) {
            failures.push_back(failure_hint(fields, state, asked, error.what()));
            if (failures.size() == most_failures) {
                throw;
            }
            return std::nullopt;
        }
    };
    std::vector<std::string> hints;
    try {
        if (auto failing = surviving(state); failing && !agrees(*failing)) {
            hints = Prober(fields, state, surviving, std::move(*failing)).hints();
        }
    } catch (const Error&) {
        // The port takes only some starts, or fails on too many, so there is no more to learn.
    }
    if (!failures.empty()) {
        hints.push_back(std::move(failures.front()));
    }
    return hints;
}

}  // namespace lockstep
