// Pieces of every report for the terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::report {

/// Control characters other than the newline become `\xNN`, so that a user's text cannot drive the terminal.
std::string printable(std::string_view text);

/// 20,000
std::string grouped(std::uint64_t number);

/// `1 case`, `20,000 cases`
std::string counted(std::uint64_t number, std::string_view noun);

using Row = std::vector<std::string>;

/// `alignment` has `<` or `>` for each column.
std::string table(const std::vector<Row>& rows, std::string_view alignment, std::string_view indent = "");

/// Items separated by commas, in indented lines that fit a terminal.
std::string wrapped(const std::vector<std::string>& items, std::string_view indent);

}  // namespace lockstep::report
