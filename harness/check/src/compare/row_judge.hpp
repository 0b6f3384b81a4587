// Compares two rows, less what the user lets pass.
#pragma once

#include "compare/logged_trace.hpp"

namespace lockstep {

class RowJudge {
public:
    /// Also selects, after the compared columns, those of the original that a deviation's condition asks about.
    RowJudge(const Leniency& leniency, LoggedTrace& original, TraceComparison& result);

    /// The columns that differ. `before` is the original's previous row, or empty.
    std::vector<std::size_t> differing(const RowPair& rows, const std::vector<Number>& before);

private:
    struct Operand {
        std::size_t place;
        const Field* field;
    };

    struct Rule {
        std::size_t index;
        const Condition* when;
        std::vector<bool> covers;       ///< By column.
        std::vector<Operand> operands;  ///< Of its comparisons.
    };

    bool is_close(const RowPair& rows, std::size_t column) const;

    TraceComparison& result_;
    std::vector<std::optional<double>> tolerances_;
    std::vector<Rule> rules_;
};

}  // namespace lockstep
