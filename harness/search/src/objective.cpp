#include "objective.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "formats/number.hpp"
#include "moves.hpp"

namespace lockstep::search {
namespace {

/// Beyond every finite value of a field, and small enough to add up.
constexpr double far = 1e40;

/// How far an expression is from holding, and from failing. One of them is 0.
struct Gap {
    double to_hold;
    double to_fail;
};

/// NaN gives `far`.
double at_most_far(double number) {
    return number < far ? number : far;
}

}  // namespace

Probe Probe::named(const Fields& fields, std::string_view name) {
    const std::string_view base = name.substr(0, name.find('['));
    const Field* field = fields.find(base);
    if (field == nullptr) {
        throw Error(unknown_name("field", base, names_of(fields)));
    }
    const auto slot = fields.slot_named(name);
    if (!slot) {
        throw Error(field->count == 1
                        ? fmt::format("{} is not an array", base)
                        : fmt::format("{0} is an array: expected {0}[0] to {0}[{1}]", base, field->count - 1));
    }
    return {field, static_cast<std::size_t>(field - &fields[0]), *slot - field->slot, std::string(name)};
}

Expression::Expression(std::string_view text, const Fields& fields, std::vector<Probe>& probes)
    : condition_(text, Condition::Names::allowed) {
    for (const Comparison& comparison : condition_) {
        tests_.push_back(bind(comparison, fields, probes));
    }
}

Expression::Test Expression::bind(const Comparison& comparison, const Fields& fields,
                                  std::vector<Probe>& probes) const {
    const auto probe = [&](const std::string& name, std::size_t at) {
        try {
            return probes.emplace_back(Probe::named(fields, name));
        } catch (const Error& error) {
            condition_.fail(at, error.what());
        }
    };
    Test test{probe(comparison.field, comparison.field_at), comparison.relation, comparison.number};
    const Field& field = *test.left.field;
    if (comparison.name.empty()) {
        test.number = comparison.number_for(field.type == Type::f32);
    } else if (const auto named = std::ranges::find(field.names, comparison.name, &NamedValue::name);
               named != field.names.end()) {
        test.number = static_cast<double>(named->value);
    } else if (!field.names.empty() && fields.find(comparison.name) == nullptr) {
        condition_.fail(comparison.name_at, unknown_name(field.name, comparison.name, names_of(field.names)));
    } else {
        test.right = probe(comparison.name, comparison.name_at);
    }
    return test;
}

double Expression::distance(const StateReader& reader) const {
    const auto compare = [&](std::size_t index) {
        const Test& test = tests_[index];
        const double left = reader.number(test.left);
        const double right = test.right ? reader.number(*test.right) : test.number;
        // One named value is no nearer than another.
        const double gap = 1 + (test.left.field->names.empty() ? at_most_far(std::abs(left - right)) : 0);
        return relates(left, test.relation, right) ? Gap{0, gap} : Gap{gap, 0};
    };
    const auto both = [](Gap a, Gap b) { return Gap{a.to_hold + b.to_hold, std::min(a.to_fail, b.to_fail)}; };
    const auto either = [](Gap a, Gap b) { return Gap{std::min(a.to_hold, b.to_hold), a.to_fail + b.to_fail}; };
    return condition_.evaluate<Gap>(compare, both, either, [](Gap a) { return Gap{a.to_fail, a.to_hold}; }).to_hold;
}

Objective::Objective(const Options& options, const Fields& fields)
    : sign_(options.maximize ? -1 : 1), uses_all_time_(options.maximize || options.minimize) {
    if (options.maximize && options.minimize) {
        throw Error("--maximize and --minimize cannot both be given");
    }
    const bool shortens = options.minimize == "frames";
    if (!options.goal && (!uses_all_time_ || shortens || options.progress)) {
        throw Error(uses_all_time_ ? "--progress and --minimize frames need a --goal"
                                   : "expected --goal, --maximize or --minimize");
    }
    std::vector<Probe> all;
    if (const auto& name = options.maximize ? options.maximize : options.minimize; name && !shortens) {
        all.push_back(for_option(sign_ < 0 ? "--maximize" : "--minimize", [&] { return Probe::named(fields, *name); }));
        target_ = all.back();
    }
    const auto read = [&](const char* option, const auto& text, std::optional<Expression>& expression) {
        if (text) {
            expression.emplace(for_option(option, [&] { return Expression(*text, fields, all); }));
        }
    };
    read("--goal", options.goal, goal_);
    read("--progress", options.progress, progress_);
    for (const Probe& probe : all) {
        if (std::ranges::count(probes_, probe.name, &Probe::name) == 0) {
            probes_.push_back(probe);
        }
    }
}

Cost Objective::cost(const StateReader& reader) const {
    if (const double distance = goal_ ? goal_->distance(reader) : 0; distance != 0) {
        return {progress_ ? 1 + progress_->distance(reader) : distance,
                at_most_far(reader.space.measure(reader.state))};
    }
    return {0, target_ ? at_most_far(sign_ * reader.number(*target_)) : 0};
}

Bins::Bins(std::string_view text, const Fields& fields) {
    for (const std::string_view axis : split(text, ',')) {
        const std::vector<std::string_view> parts = split(axis, '/');
        axes_.push_back({Probe::named(fields, parts.front()), 0});
        if (parts.size() > 1) {
            const float width = parts.size() == 2 ? parse_float(parts[1]).value_or(0) : 0;
            if (!std::isfinite(width) || width <= 0) {
                throw Error(fmt::format("expected a width above 0, as in x/16; found {}", in_quotes(axis)));
            }
            axes_.back().bins_a_unit = 1.0 / width;
        }
    }
}

std::uint64_t Bins::hash(const StateReader& reader) const {
    std::uint64_t hash = 0;
    for (const auto& [probe, bins_a_unit] : axes_) {
        if (bins_a_unit == 0) {
            hash = mix(hash, static_cast<std::uint64_t>(reader.value(probe)));
        } else {
            // Rounds down without a call. A value that is out of reach, or NaN, goes to the last bin.
            constexpr double reach = 0x1p36;
            const double place = reader.number(probe) * bins_a_unit + reach;
            hash = mix(hash, static_cast<std::uint32_t>(
                                 static_cast<std::int64_t>(place > 0 && place < 2 * reach ? place : 0x1p31)));
        }
    }
    return hash;
}

bool Bins::reads(std::string_view field) const {
    return std::ranges::any_of(axes_, [&](const Axis& axis) { return axis.probe.field->name == field; });
}

}  // namespace lockstep::search
