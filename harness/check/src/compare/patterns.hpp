// What holds over the whole length of two traces, gathered as their rows go by.
#pragma once

#include <array>

#include "check/compare.hpp"

namespace lockstep {

/// Looks for a shift in time under which the traces agree: throughout, from their first difference on, or for long.
class ShiftFinder {
public:
    explicit ShiftFinder(std::size_t columns);

    /// Frames rise from call to call.
    void see(const RowPair& rows);
    /// Comes before `see` for that frame.
    void first_difference_at(Value frame);

    /// `offset` is that already in force. Empty if no shift explains the difference.
    std::string hint(Value offset) const;

private:
    static constexpr Value reach = 120;

    struct Seen {
        Value frame = -1;
        std::size_t hash = 0;
        bool changed = false;  ///< From the row before. Rows at rest agree under any shift, and so prove nothing.
    };

    struct History {
        std::array<Seen, reach + 1> rows;
        std::size_t latest = 0;

        const Seen* find(Value frame) const;
    };

    struct Shift {
        Value frames;  ///< By which the port is late.
        bool throughout = true;
        bool refuted = false;
        std::uint64_t support = 0;
    };

    void remember(History& history, Value frame, const std::vector<Number>& row) const;
    void try_shift(Shift& shift, Value frame);

    std::size_t columns_;
    History original_;
    History port_;
    std::vector<Shift> shifts_;  ///< The smallest first.
    std::optional<Value> first_difference_;
    Shift longest_start_{};  ///< Of those that held from the start, and then broke.
    Value broke_at_ = 0;
};

/// Looks for a rule behind all the differences of one column.
class ColumnPattern {
public:
    /// `before` is null unless it is the frame just before.
    void see(const RowPair& rows, const RowPair* before, std::size_t column);

    /// What follows the column's name; empty if there is no rule.
    std::string hint(const Field* field) const;

private:
    std::uint64_t frames_ = 0;
    std::uint64_t changes_ = 0;
    std::uint64_t differences_ = 0;
    bool late_ = true;
    bool early_ = true;
    bool steady_gap_ = true;
    Value gap_ = 0;
    bool off_by_one_below_zero_ = true;
    bool agrees_above_zero_ = false;
};

/// From the numbers of the first difference alone.
std::vector<std::string> hints_at(const TraceDifference& difference, const TraceComparison& comparison);

}  // namespace lockstep
