// Tables of text: CSV and its kin, and columns that are padded to line up.
#include <algorithm>
#include <deque>
#include <span>
#include <utility>

#include <csv.h>
#include <fmt/format.h>

#include "formats/cell.hpp"
#include "model/error.hpp"
#include "model/words.hpp"
#include "table/table_rows.hpp"

namespace lockstep {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view blanks = " \t";
constexpr char padding = ' ';
constexpr char bar = '|';
constexpr std::string_view delimiters = ",;\t| ";
constexpr std::string_view csv_delimiters = delimiters.substr(0, 3);
constexpr std::string_view layout_delimiters = delimiters.substr(3);

void make_spaces_plain(std::string& line) {
    if (line.find(no_break_space) == std::string::npos) {
        return;
    }
    std::string plain;
    for (std::string_view rest = line; !rest.empty();) {
        const bool is_space = rest.starts_with(no_break_space);
        plain += is_space ? ' ' : rest.front();
        rest.remove_prefix(is_space ? no_break_space.size() : 1);
    }
    line = std::move(plain);
}

std::string_view without_leading(std::string_view text, std::string_view letters) {
    return text.substr(std::min(text.find_first_not_of(letters), text.size()));
}

/// With `wide_gaps`, a single space is part of its cell, as in `Y Speed`.
Cells split_padded(std::string_view line, bool wide_gaps) {
    Cells cells;
    for (line = without_leading(line, blanks); !line.empty(); line = without_leading(line, blanks)) {
        std::size_t end = line.find_first_of(blanks);
        while (wide_gaps && end < line.size() - 1 && line[end] == ' ' &&
               blanks.find(line[end + 1]) == std::string_view::npos) {
            end = line.find_first_of(blanks, end + 1);
        }
        line.remove_prefix(cells.emplace_back(line.substr(0, end)).size());
    }
    return cells;
}

class CsvParser {
public:
    explicit CsvParser(char delimiter) {
        csv_init(&parser_, 0);
        csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
    }
    CsvParser(const CsvParser&) = delete;
    CsvParser& operator=(const CsvParser&) = delete;
    ~CsvParser() { csv_free(&parser_); }

    /// Adds the cells that the text completes. False unless it ends a row, as a line break in quotes does not.
    bool parse(std::string_view text, Cells& cells) {
        Target target{cells};
        const auto end_row = [](int /*mark*/, void* to) { static_cast<Target*>(to)->ended = true; };
        csv_parse(&parser_, text.data(), text.size(), add_cell, end_row, &target);
        return target.ended;
    }

    void finish(Cells& cells) {
        Target target{cells};
        csv_fini(&parser_, add_cell, nullptr, &target);
    }

private:
    struct Target {
        Cells& cells;
        bool ended = false;
    };

    static void add_cell(void* text, std::size_t size, void* to) {
        const std::string_view cell = without_leading({static_cast<char*>(text), size}, " ");
        static_cast<Target*>(to)->cells.emplace_back(cell.substr(0, cell.find_last_not_of(' ') + 1));
    }

    csv_parser parser_{};
};

/// Empty cells at the end, which spreadsheets add, are dropped as long as `width` are left.
void drop_spare_cells(Cells& cells, std::size_t width) {
    while (cells.size() > width && cells.back().empty()) {
        cells.pop_back();
    }
}

/// One line, by itself.
Cells split(std::string_view line, char delimiter, std::size_t width = 0) {
    if (delimiter == padding) {
        Cells cells = split_padded(line, false);
        Cells fewer = width != 0 && cells.size() > width ? split_padded(line, true) : Cells();
        return !fewer.empty() && fewer.size() == width ? std::move(fewer) : std::move(cells);
    }
    if (delimiter == bar && without_leading(line, blanks).starts_with(bar)) {
        line = without_leading(line, blanks).substr(1);
    }
    Cells cells;
    CsvParser parser(delimiter);
    parser.parse(line, cells);
    parser.finish(cells);
    drop_spare_cells(cells, width);
    return cells;
}

/// A rule counts, and so does a Markdown fence: tables get pasted from bug reports.
bool is_empty_row(std::string_view line) {
    return line.find_first_not_of(",;\t \"") == std::string_view::npos || line.starts_with("```") ||
           (line.find_first_not_of("-=+|: \t") == std::string_view::npos &&
            (line.find("--") != std::string_view::npos || line.find("==") != std::string_view::npos));
}

bool looks_like_name(std::string_view cell) {
    return !looks_like_number(cell) && cell.find_first_of(";\t") == std::string_view::npos;
}

bool has_name(const Cells& names, std::string_view wanted) {
    return std::ranges::any_of(names, [&](const std::string& name) { return same_column(column_name(name), wanted); });
}

/// One of the first that are not empty.
struct Line {
    std::size_t number = 0;
    std::string text;
    std::size_t end = 0;  ///< In the text that follows the first.
};

using Lines = std::span<const Line>;

struct HeaderLine {
    std::size_t index = 0;
    char delimiter = ',';
    Cells names;
    bool has_frame = false;
    bool fits_rows = false;
    bool heads_numbers = false;

    std::pair<bool, std::size_t> merit() const { return {has_frame, names.size()}; }
};

/// It has no names if the line cannot be a header.
HeaderLine as_header(Lines lines, std::size_t index, char mark) {
    const std::string_view line = lines[index].text;
    const Cells below = index + 1 < lines.size() ? split(lines[index + 1].text, mark) : Cells();
    const bool padded = mark == padding;
    HeaderLine one{index, mark, padded ? split(without_leading(line, "# \t"), mark, below.size()) : split(line, mark)};
    const bool numbers_below = std::ranges::any_of(below, looks_like_number);
    one.has_frame = has_name(one.names, frame_column);
    one.fits_rows = one.names.size() == below.size();
    one.heads_numbers = numbers_below && std::ranges::all_of(one.names, looks_like_name);
    // Any sentence has spaces.
    const bool is_prose = padded && (!one.fits_rows || !numbers_below || line.find(bar) != std::string_view::npos);
    return !is_prose && (one.has_frame || one.heads_numbers) ? one : HeaderLine();
}

HeaderLine best_header(Lines lines, std::string_view tried) {
    HeaderLine best;
    bool has_rows = false;  // Rows under `frame` are no title, even if a wider header follows them.
    for (std::size_t index = 0; !has_rows && index < std::min(lines.size(), most_title_lines + 1); ++index) {
        for (const char mark : tried) {
            HeaderLine one = as_header(lines, index, mark);
            has_rows = has_rows || (one.has_frame && one.heads_numbers);
            if (one.merit() > best.merit()) {
                best = std::move(one);
            }
        }
    }
    return best;
}

HeaderLine find_header(Lines lines, std::string_view file) {
    HeaderLine best = best_header(lines, csv_delimiters);
    const bool tabs_may_pad = best.delimiter == '\t' && (!best.fits_rows || has_name(best.names, ""));
    if (best.names.size() <= 1 || tabs_may_pad) {
        const auto named = [](const HeaderLine& one) {
            return std::ranges::count_if(one.names, [](const std::string& name) { return !name.empty(); });
        };
        if (HeaderLine other = best_header(lines, layout_delimiters); named(other) > 1 && named(other) >= named(best)) {
            best = std::move(other);
        }
    }
    if (best.names.empty()) {
        const bool wide = !lines.empty() && lines.front().text.find('\0') != std::string::npos;
        throw Error(fmt::format("{}: expected a header line of column names, and rows of numbers below it{}", file,
                                wide ? "; this is UTF-16 or no text at all, and must be saved as UTF-8" : ""));
    }
    return best;
}

/// A title may have numbers, as `Seed,5` does, but not in the shape of a row, or under a header of its own.
bool is_row_of_data(Lines lines, std::size_t index, const HeaderLine& header) {
    if (lines[index].text.starts_with('{') && lines[index].text.find("\"frame\"") != std::string::npos) {
        return true;
    }
    return std::ranges::any_of(delimiters, [&](char mark) {
        Cells cells = split(lines[index].text, mark);
        const bool as_wide = mark == header.delimiter && cells.size() == header.names.size();
        if (index != 0 && (mark == header.delimiter || mark != padding) && cells.size() > 1) {
            const Cells above = split(lines[index - 1].text, mark);
            if (above.size() == cells.size() && std::ranges::all_of(above, looks_like_name) &&
                std::ranges::any_of(above, [&](const std::string& name) {
                    return !name.empty() && has_name(header.names, column_name(name));
                })) {
                return true;
            }
        }
        std::erase(cells, "");
        const auto numbers = static_cast<std::size_t>(std::ranges::count_if(cells, is_number));
        return numbers != 0 &&
               (numbers == cells.size() || (as_wide && 2 * numbers > cells.size()) ||
                (mark == header.delimiter && is_number(cells.front()) && (as_wide || 2 * numbers > cells.size())));
    });
}

/// It has numbers, in just the cells where the first row has them.
bool has_the_shape_of_a_row(Lines lines, std::size_t index, const HeaderLine& header) {
    const std::size_t row = header.index + 1;
    const Cells cells = split(lines[index].text, header.delimiter);
    return row < lines.size() && cells.size() > 1 && std::ranges::any_of(cells, is_number) &&
           std::ranges::equal(cells, split(lines[row].text, header.delimiter), {}, is_number, is_number);
}

class DelimitedRows final : public TableRows {
public:
    explicit DelimitedRows(TextStream& text) : TableRows(text) {
        read_header();
        std::size_t size = 0;
        for (Row row; ahead_.size() < lines_sampled && size < largest_sample && read_row(row); size += row.size) {
            ahead_.push_back(row);
            if (row.is_closed && row.cells.size() == header.size()) {
                sample.push_back(row.cells);
            }
        }
    }

    bool next(Cells& cells) override {
        Row row{.cells = std::move(cells)};
        if (!ahead_.empty()) {
            row = std::move(ahead_.front());
            ahead_.pop_front();
        } else if (!read_row(row)) {
            return false;
        }
        latest_line_ = row.line;
        cells = std::move(row.cells);
        if (!row.is_closed) {
            fail("a cell begins with a quote that is not closed, within the limit of 1 MiB a row");
        }
        if (cells.size() != header.size()) {
            fail(fmt::format("{}, but the header has {}", counted(cells.size(), "cell"), header.size()));
        }
        return true;
    }

    std::string place() const override { return fmt::format("line {}", latest_line_); }

private:
    struct Row {
        std::size_t line = 0;
        std::size_t size = 0;  ///< In bytes.
        Cells cells;
        bool is_closed = true;
    };

    [[noreturn]] void fail_at(std::size_t line, std::string_view cause) {
        latest_line_ = line;
        fail(cause);
    }

    /// Into `line_`. It ends at LF, CRLF or CR.
    bool read_line() {
        line_.clear();
        ++lines_read_;
        char ending = 0;
        for (std::string_view block; ending == 0 && !(block = stream.ahead()).empty();) {
            const auto is_break = [](char letter) { return letter == '\n' || letter == '\r'; };
            const auto size = static_cast<std::size_t>(std::ranges::find_if(block, is_break) - block.begin());
            if (line_.append(block.data(), size).size() > longest_line) {
                fail_at(lines_read_, "longer than the limit of 1 MiB a line");
            }
            ending = size < block.size() ? block[size] : '\0';
            stream.take(std::min(size + 1, block.size()));
        }
        stream.take(ending == '\r' && stream.ahead().starts_with('\n') ? 1 : 0);
        line_.erase(0, line_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
        make_spaces_plain(line_);
        return ending != 0 || !line_.empty();
    }

    bool read_row(Row& row) {
        do {
            if (!read_line()) {
                return false;
            }
        } while (is_empty_row(line_));
        row.line = lines_read_;
        row.size = line_.size();
        if (!csv_) {
            row.cells = split(line_, delimiter, header.size());
            return true;
        }
        row.cells.clear();
        while (!(row.is_closed = csv_->parse(line_ += '\n', row.cells)) && row.size <= longest_line && read_line()) {
            row.size += line_.size() + 1;
        }
        drop_spare_cells(row.cells, header.size());
        return true;
    }

    /// Finding it takes some of the rows too, so they are put back.
    void read_header() {
        std::vector<Line> lines;
        std::string seen;
        while (lines.size() < most_title_lines + 2 && seen.size() < 2 * longest_line && read_line()) {
            seen += lines.empty() ? "" : line_ + '\n';
            if (!is_empty_row(line_)) {
                lines.push_back({lines_read_, line_, seen.size()});
            }
        }
        const HeaderLine found = find_header(lines, stream.name());
        latest_line_ = lines_read_ = lines[found.index].number;
        stream.put_back(std::string_view(seen).substr(lines[found.index].end));
        if (found.names.size() > most_columns) {
            fail(fmt::format("more than the limit of {} columns", most_columns));
        }
        delimiter = found.delimiter;
        std::ranges::transform(found.names, std::back_inserter(header), column_name);
        for (std::size_t index = 0; index < found.index; ++index) {
            if (is_row_of_data(lines, index, found) || has_the_shape_of_a_row(lines, index, found)) {
                fail_at(lines[index].number,
                        fmt::format("a row of data above the header on line {}; a log has one header, before its rows",
                                    lines_read_));
            }
        }
        if (csv_delimiters.find(delimiter) != std::string_view::npos) {
            csv_.emplace(delimiter);
        }
    }

    std::optional<CsvParser> csv_;  ///< Nothing for columns that are only laid out.
    std::string line_;
    std::size_t lines_read_ = 0;
    std::size_t latest_line_ = 0;
    std::deque<Row> ahead_;
};

}  // namespace

std::unique_ptr<TableRows> delimited_rows(TextStream& text) {
    return std::make_unique<DelimitedRows>(text);
}

}  // namespace lockstep
