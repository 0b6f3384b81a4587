// Keeps rows for a film while two traces are compared, since a pipe cannot be read again.
#pragma once

#include <deque>

#include "check/compare.hpp"

namespace lockstep {

class Excerpt {
public:
    /// The comparison has its columns, and has seen each pair before this does.
    explicit Excerpt(const TraceComparison& comparison) : comparison_(comparison) {}

    void see(const RowPair& rows) {
        if (from_difference_ > Film::frames_after || (from_difference_ != 0 && bytes_ > 2 * most_bytes)) {
            film_.goes_on = true;
            return;
        }
        rows_.push_back(rows);
        bytes_ += bytes_of(rows);
        if (comparison_.difference) {
            ++from_difference_;
            return;
        }
        while (rows_.size() > Film::frames_before || (bytes_ > most_bytes && rows_.size() > 1)) {
            bytes_ -= bytes_of(rows_.front());
            rows_.pop_front();
            ++film_.earlier_rows;
        }
    }

    Film take() {
        film_.game = comparison_.game;
        for (const ComparedColumn& column : comparison_.columns) {
            film_.columns.push_back({column.name, column.field});
        }
        // The original's rows may have more, for the conditions of deviations.
        const auto cells_of = [&](const std::vector<Number>& row) {
            return row.empty() ? Cells{} : Cells{{row.begin(), row.begin() + std::ssize(film_.columns)}};
        };
        for (const RowPair& rows : rows_) {
            film_.rows.push_back(
                {.frame = rows.frame, .original = cells_of(rows.original), .port = cells_of(rows.port)});
        }
        return std::move(film_);
    }

private:
    /// On each side of the difference. Only very wide or very long-winded rows come near it.
    static constexpr std::size_t most_bytes = 6'000'000;

    static std::size_t bytes_of(const RowPair& rows) {
        std::size_t bytes = 0;
        for (const std::vector<Number>* row : {&rows.original, &rows.port}) {
            for (const Number& number : *row) {
                bytes += sizeof(Number) + number.other.size();
            }
        }
        return bytes;
    }

    const TraceComparison& comparison_;
    std::deque<RowPair> rows_;
    std::size_t bytes_ = 0;
    std::size_t from_difference_ = 0;  ///< Rows kept, with the one that differs.
    Film film_;
};

}  // namespace lockstep
