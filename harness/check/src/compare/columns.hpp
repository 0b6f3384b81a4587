// Decides which columns of two traces are compared, with what types, and how their numbers are read.
#pragma once

#include "compare/logged_trace.hpp"

namespace lockstep {

/// Selects the shared columns in both files, and fills in all of `result` that the headers decide.
void choose_columns(LoggedTrace& original, LoggedTrace& port, std::span<const Game> games,
                    const CompareOptions& options, TraceComparison& result);

/// Whether a name from an option or a deviation means this column, or the array that it is part of.
bool names_column(std::string_view given, std::string_view column);

}  // namespace lockstep
