// The forms that a table can have, behind CsvReader.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/file.hpp"
#include "model/error.hpp"
#include "table/text_stream.hpp"

namespace lockstep {

inline constexpr std::size_t longest_line = mebibyte;
inline constexpr std::size_t most_title_lines = 20;
inline constexpr std::size_t most_columns = 4096;
inline constexpr std::size_t lines_sampled = 300;
inline constexpr std::size_t largest_sample = mebibyte;

using Cells = std::vector<std::string>;

/// As the members of CsvReader. The constructor of each form finds the header and the sample.
class TableRows {
public:
    explicit TableRows(TextStream& text) : stream(text) {}
    TableRows(const TableRows&) = delete;
    TableRows& operator=(const TableRows&) = delete;
    virtual ~TableRows() = default;

    virtual bool next(Cells& cells) = 0;
    /// Of the latest row, as in `line 12`.
    virtual std::string place() const = 0;

    [[noreturn]] void fail(std::string_view cause) const {
        throw Error(stream.name() + ": " + place() + ": " + std::string(cause));
    }

    TextStream& stream;
    std::vector<std::string> header;
    std::vector<Cells> sample;
    std::vector<std::string> late_columns;
    char delimiter = ',';
};

/// `text` must outlive the result.
std::unique_ptr<TableRows> delimited_rows(TextStream& text);
std::unique_ptr<TableRows> json_rows(TextStream& text);

/// Where JSON rows begin in the first block of a file, below any title. Nothing for a table of another form.
std::optional<std::size_t> find_json(std::string_view text);

}  // namespace lockstep
