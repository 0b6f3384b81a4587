// Tables as people, spreadsheets and ports save them, read a row at a time.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

inline constexpr std::string_view frame_column = "frame";

/// Lower snake case: `Y Speed` gives `y_speed`.
std::string column_name(std::string_view written);

/// Whether two column names differ only in where words part, as `yspeed` and `y_speed` do.
bool same_column(std::string_view one, std::string_view other);

class TextStream;

/// One form of table, with the members of CsvReader. Its constructor finds the header and the sample.
class TableRows {
public:
    explicit TableRows(TextStream& text) : stream(text) {}
    TableRows(const TableRows&) = delete;
    TableRows& operator=(const TableRows&) = delete;
    virtual ~TableRows() = default;

    virtual bool next(std::vector<std::string>& cells) = 0;
    /// Of the latest row, as in `line 12`.
    virtual std::string place() const = 0;

    [[noreturn]] void fail(std::string_view cause) const;

    TextStream& stream;
    std::vector<std::string> header;
    std::vector<std::vector<std::string>> sample;
    std::vector<std::string> late_columns;
    char delimiter = ',';
};

/// Reads CSV, padded columns, JSON and JSON Lines, which it knows by their contents. The header is the widest line with
/// the column `frame`, or else of names with numbers below it. A title above it is passed over, and so are empty rows.
/// The file is read once, so it may be a pipe, and it may be gzipped.
class CsvReader {
public:
    explicit CsvReader(const std::filesystem::path& path);
    CsvReader(const CsvReader&) = delete;
    CsvReader& operator=(const CsvReader&) = delete;
    ~CsvReader();

    const std::string& name() const;
    /// As column_name gives them.
    const std::vector<std::string>& header() const { return rows_->header; }
    /// The column's name, or `column 3` if it has none.
    std::string label(std::size_t place) const;
    /// Keys of JSON rows that came only after the sample. They are in no row's cells.
    const std::vector<std::string>& late_columns() const { return rows_->late_columns; }
    /// Throws Error if two columns have that name.
    std::optional<std::size_t> find(std::string_view column) const;
    char delimiter() const { return rows_->delimiter; }
    /// The first few hundred rows, which show how the file writes its numbers. `next` gives them too.
    const std::vector<std::vector<std::string>>& sample() const { return rows_->sample; }

    /// Fills `cells` with as many as the header has. False at the end.
    bool next(std::vector<std::string>& cells) { return rows_->next(cells); }

    /// Names the file, and the line of the latest row.
    [[noreturn]] void fail(std::string_view cause) const { rows_->fail(cause); }

private:
    std::unique_ptr<TextStream> text_;
    std::unique_ptr<TableRows> rows_;
};

}  // namespace lockstep
