#include "compare/row_judge.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "compare/columns.hpp"

namespace lockstep {
namespace {

/// So that 1.1 is within 0.1 of 1, though none of the three is exact in binary.
constexpr long double rounding_slack = 1 + 1e-9L;

long double approximate(const Number& number, const Field* field) {
    if (!number.other.empty()) {
        return number.is_text() ? std::nanl("") : std::strtold(number.other.c_str(), nullptr);
    }
    return field != nullptr && field->type == Type::f32 ? to_float(number.value)
                                                        : static_cast<long double>(number.value);
}

long double distance(const Number& one, const Number& other, const Field* field) {
    const auto is_angle = [&](const Number& number) {
        return field != nullptr && field->angle && number.other.empty() && field->limits().contains(number.value);
    };
    return is_angle(one) && is_angle(other) ? static_cast<long double>(angle_between(*field, one.value, other.value))
                                            : std::abs(approximate(one, field) - approximate(other, field));
}

}  // namespace

RowJudge::RowJudge(const Leniency& leniency, LoggedTrace& original, TraceComparison& result) : result_(result) {
    for (const ComparedColumn& column : result.columns) {
        const auto given = std::ranges::find_if(
            leniency.tolerances, [&](const auto& tolerance) { return names_column(tolerance.first, column.name); });
        tolerances_.push_back(given == leniency.tolerances.end() ? std::nullopt : std::optional(given->second));
    }
    result.allowances.deviations.resize(leniency.deviations.size());
    std::size_t next_place = result.columns.size();
    for (std::size_t index = 0; index < leniency.deviations.size(); ++index) {
        const Deviation& deviation = leniency.deviations[index];
        Rule rule{index, &deviation.when};
        for (const ComparedColumn& column : result.columns) {
            rule.covers.push_back(deviation.covers_field(column.field != nullptr ? column.field->name : column.name));
        }
        const bool can_apply =
            (deviation.covers_case(result.original.name) || deviation.covers_case(result.port.name)) &&
            std::count(rule.covers.begin(), rule.covers.end(), true) != 0 &&
            std::ranges::all_of(deviation.when, [&](const Comparison& when) { return original.has(when.field); });
        if (can_apply) {
            for (const Comparison& when : deviation.when) {
                rule.operands.push_back({next_place++, field_for(result.game, when.field)});
                original.select(when.field, {rule.operands.back().field});
            }
            rules_.push_back(std::move(rule));
        }
    }
}

bool RowJudge::is_close(const RowPair& rows, std::size_t column) const {
    const Field* field = result_.columns[column].field;
    return tolerances_[column] &&
           distance(rows.original[column], rows.port[column], field) <= *tolerances_[column] * rounding_slack;
}

std::vector<std::size_t> RowJudge::differing(const RowPair& rows, const std::vector<Number>& before) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < rows.port.size(); ++column) {
        if (rows.original[column] == rows.port[column]) {
            continue;
        }
        if (is_close(rows, column)) {
            result_.allowances.close.insert(result_.columns[column].name);
        } else {
            columns.push_back(column);
        }
    }
    for (const Rule& rule : rules_) {
        const auto holds = [&](std::size_t i) {
            const auto [place, field] = rule.operands[i];
            return (*rule.when)[i].holds(static_cast<double>(approximate(before[place], field)),
                                         field != nullptr && field->type == Type::f32);
        };
        if (rule.when->empty() || (!before.empty() && rule.when->holds(holds))) {
            DeviationUse& use = result_.allowances.deviations[rule.index];
            ++use.applied;
            use.needed += std::erase_if(columns, [&](std::size_t column) { return rule.covers[column]; }) != 0 ? 1 : 0;
        }
    }
    return columns;
}

}  // namespace lockstep
