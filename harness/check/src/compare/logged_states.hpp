// Puts two logs' rows before the judge, as states whose fields are the columns.
#pragma once

#include <algorithm>
#include <cmath>

#include "check/judge.hpp"
#include "compare/columns.hpp"
#include "compare/logged_trace.hpp"

namespace lockstep {

class LoggedStates {
public:
    /// Also selects, after the compared columns, those of the original that a deviation's condition asks about.
    LoggedStates(const Leniency& leniency, LoggedTrace& original, const TraceComparison& comparison) {
        for (const ComparedColumn& column : comparison.columns) {
            add_field(column.name, column.field);
            for (const auto& [name, tolerance] : leniency.tolerances) {
                if (names_column(name, column.name)) {
                    leniency_.tolerances.emplace(column.name, tolerance);
                }
            }
        }
        for (const Deviation& given : leniency.deviations) {
            add_deviation(given, original, comparison);
        }
        judge_.emplace(fields_, leniency_, comparison.original.name, [this](Value value) -> std::optional<long double> {
            if (value >= least_plain) {
                return std::nullopt;
            }
            const Number& number = *decimals_[static_cast<std::size_t>(value - first_decimal)];
            return number.other.empty() ? static_cast<long double>(number.value)
                   : number.is_text()   ? std::nanl("")
                                        : std::strtold(number.other.c_str(), nullptr);
        });
    }

    /// The columns that differ. `before` is the original's previous row, or empty.
    std::vector<std::size_t> differing(const RowPair& rows, const std::vector<Number>& before) {
        decimals_.clear();
        const auto convert = [&](const std::vector<Number>& row, Values& state) {
            state.resize(row.size());
            std::ranges::transform(row, state.begin(), [&](const Number& number) { return value_of(number); });
        };
        convert(before, before_);
        convert(rows.original, original_.state);
        port_.state = original_.state;
        for (std::size_t column = 0; column < rows.port.size(); ++column) {
            if (rows.port[column] != rows.original[column]) {
                port_.state[column] = value_of(rows.port[column]);
            }
        }
        (*judge_)(before_, original_, port_);
        return differing_slots(original_, port_);
    }

    Allowances take_allowances() { return judge_->take_allowances(); }

private:
    /// The values from here up stand for numbers that are no plain integer or float, by their place in a list.
    static constexpr Value first_decimal = std::numeric_limits<Value>::min();
    static constexpr Value least_plain = first_decimal / 2;

    void add_deviation(const Deviation& given, LoggedTrace& original, const TraceComparison& comparison) {
        Deviation& deviation = leniency_.deviations.emplace_back(given);
        deviation.case_pattern = given.covers_case(comparison.port.name) ? "" : given.case_pattern;
        deviation.fields = {""};  // An empty list would cover every column.
        for (const ComparedColumn& column : comparison.columns) {
            if (given.covers_field(column.field != nullptr ? column.field->name : column.name)) {
                deviation.fields.push_back(column.name);
            }
        }
        const bool may_apply = deviation.fields.size() > 1 && deviation.covers_case(comparison.original.name);
        for (const Comparison& when : given.when) {
            if (may_apply && original.has(when.field) && fields_.find(when.field) == nullptr) {
                const Field* field = field_for(comparison.game, when.field);
                add_field(when.field, field);
                original.select(when.field, {field});
            }
        }
    }

    void add_field(const std::string& name, const Field* known) {
        Field field = known != nullptr ? *known : Field{.type = Type::i32};
        field.name = name;
        field.count = 1;
        fields_.add(std::move(field));
    }

    Value value_of(const Number& number) {
        if (number.other.empty() && number.value >= least_plain) {
            return number.value;
        }
        decimals_.push_back(&number);
        return first_decimal + std::ssize(decimals_) - 1;
    }

    Fields fields_;
    Leniency leniency_;  ///< With the columns' own names.
    std::optional<Judge> judge_;
    std::vector<const Number*> decimals_;  ///< Those of the present rows.
    Values before_;
    Result original_;
    Result port_;
};

}  // namespace lockstep
