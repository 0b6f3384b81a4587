// What several reports say, on the terminal and on a page, so that they cannot disagree.
#pragma once

#include <fmt/ranges.h>

#include "formats/json_output.hpp"
#include "report/reports.hpp"
#include "report/text.hpp"

namespace lockstep::report {

/// A table's first row is its header.
using Rows = std::vector<Row>;

std::string joined(const auto& items) {
    return fmt::to_string(fmt::join(items, ", "));
}

/// `-1 (0xFFFF)`
std::string both_ways(Type type, Value value);
/// Gives the rows of the `fields` that differ their header, and cuts them short.
Rows field_table(Rows rows, std::size_t fields);
Json differing_field(std::string_view name, Json before, Json original, Json port);

Rows field_rows(const Difference& difference);
/// `x=12`
std::vector<std::string> start_items(const Difference& difference);
/// What bore on the frame, if anything did.
std::vector<std::string> kinds_lines(const Difference& difference);
/// Why a side stopped, and what it had no right to change.
std::vector<std::string> ending_lines(const Ending& ending, std::string_view side);
/// With no header: a mark, the place, the label, the instruction, and what it wrote.
Rows path_rows(const Difference& difference);

/// A row for each feature that a port lacks, the most needed first. With no header.
Rows lacking_rows(const Allowances& allowances);
inline constexpr std::string_view lacking_title = "not compared, since the port does not say that it has them";
std::vector<std::string> deviation_lines(const Allowances& allowances, std::span<const Deviation> deviations);

std::string groups_text(const TestRun& run);
/// What was skipped or let pass, and what the side says of itself.
std::string remarks_text(const TestRun& run);
Json test_members(const TestRun& run);

Rows level_rows(const MovieTest& test);
Rows cause_rows(const MovieTest& test);
std::string movie_summary(const MovieTest& test);

std::string number_text(const Number& number, const Field* field);

}  // namespace lockstep::report
