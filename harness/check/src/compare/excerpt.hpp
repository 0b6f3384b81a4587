// Keeps rows for a film while two traces are compared, since a pipe cannot be read again.
#pragma once

#include <deque>

#include "check/compare.hpp"

namespace lockstep {

class Excerpt {
public:
    /// The comparison has its columns, and has seen each pair before this does.
    explicit Excerpt(const TraceComparison& comparison) : comparison_(comparison) {}

    void see(const RowPair& rows);
    Film take();

private:
    const TraceComparison& comparison_;
    std::deque<RowPair> rows_;
    std::size_t bytes_ = 0;
    std::size_t from_difference_ = 0;  ///< Rows kept, with the one that differs.
    Film film_;
};

}  // namespace lockstep
