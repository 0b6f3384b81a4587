// Pieces of every report that people read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/game.hpp"
#include "model/words.hpp"

namespace lockstep::report {

/// So that a user's text cannot drive the terminal or reorder a line: control characters other than the newline become
/// `\xNN`, separators and marks of direction `\uNNNN`, and bytes that are not UTF-8 U+FFFD.
std::string printable(std::string_view text);
/// The same, and the newline too, so that it cannot forge a line of a report.
std::string one_line(std::string_view text);
/// What --json prints: one line, with the same characters as JSON's own escapes, which leaves its meaning as it is.
std::string json_report(const Json& json);

/// `one_line` and `printable`, for XML and HTML: as content, or as an attribute's value.
std::string xml_text(std::string_view text);
std::string xml_lines(std::string_view text);

using Row = std::vector<std::string>;

/// Each item as `one_line`, here and below.
std::string lines(const std::vector<std::string>& items, std::string_view prefix = "");

/// `alignment` has `<` or `>` for each column.
std::string table(std::vector<Row> rows, std::string_view alignment, std::string_view indent = "");

/// Items separated by commas, in indented lines that fit a terminal.
std::string wrapped(const std::vector<std::string>& items, std::string_view indent);

/// An object on one line, without its braces: `"right": true, "stick": [0, 80]`
std::string members_text(const Json& object);

}  // namespace lockstep::report
