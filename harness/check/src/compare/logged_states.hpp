// Puts two logs' rows before the judge, as states whose fields are the columns.
#pragma once

#include "check/judge.hpp"
#include "compare/logged_trace.hpp"

namespace lockstep {

class LoggedStates {
public:
    /// Also selects, after the compared columns, those of the original that a deviation's condition asks about.
    LoggedStates(const Leniency& leniency, LoggedTrace& original, const TraceComparison& comparison);

    /// The columns that differ. `before` is the original's previous row, or empty.
    std::vector<std::size_t> differing(const RowPair& rows, const std::vector<Number>& before);
    Allowances take_allowances() { return judge_->take_allowances(); }

private:
    void add_field(const std::string& name, const Field* known);
    Value value_of(const Number& number);

    Fields fields_;
    Leniency leniency_;  ///< With the columns' own names.
    std::optional<Judge> judge_;
    std::vector<const Number*> decimals_;  ///< Those of the present rows.
    Values before_;
    Result original_;
    Result port_;
};

}  // namespace lockstep
