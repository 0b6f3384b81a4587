// What the terminal and a page both say, so that they cannot disagree.
#pragma once

#include "check/compare.hpp"
#include "report/reports.hpp"
#include "report/text.hpp"

namespace lockstep::report {

/// A table's first row is its header.
using Rows = std::vector<Row>;

/// `-1 (0xFFFF)`
std::string both_ways(Type type, Value value);
/// Gives the rows of the `fields` that differ their header, and cuts them short.
Rows field_table(Rows rows, std::size_t fields);
Json differing_field(std::string_view name, Json before, Json original, Json port);

Rows field_rows(const Difference& difference);
/// `x=12`
std::vector<std::string> start_items(const Difference& difference);
/// Why a side stopped, and what it had no right to change.
std::vector<std::string> ending_lines(const Ending& ending, std::string_view side);
/// With no header: a mark, the place, the label, the instruction, and what it wrote.
Rows path_rows(const Difference& difference);

std::vector<std::string> deviation_lines(const Allowances& allowances, std::span<const Deviation> deviations);

Rows check_rows(const Verification& run);
/// What the two sides are, beyond their names.
std::vector<std::string> oracle_notes(const Verification& run);
std::string summary_of(const Verification& run);

/// `exit, x, y`
std::string what_differs(const Difference& difference);
/// `where` follows the number of cases.
std::string summary_of(const TestRun& run, std::string_view where = "");

std::string number_text(const Number& number, const Field* field);
Rows field_rows(const TraceComparison& comparison, const TraceDifference& difference);
std::string missing_row_text(const TraceComparison& comparison, const RowPair& at);
Rows column_rows(const TraceComparison& comparison);
/// How the files were read.
std::vector<std::string> notes_of(const TraceComparison& comparison);
std::string summary_of(const TraceComparison& comparison);

}  // namespace lockstep::report
