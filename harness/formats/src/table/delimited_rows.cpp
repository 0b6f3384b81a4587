// Tables with a row a line: CSV and its kin, and columns that are padded to line up.
#include <algorithm>
#include <deque>
#include <utility>

#include <csv.h>
#include <fmt/format.h>

#include "formats/cell.hpp"
#include "model/error.hpp"
#include "table/table_rows.hpp"

namespace lockstep {
namespace {

using Cells = std::vector<std::string>;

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
void split_padded(std::string_view line, bool wide_gaps, Cells& cells) {
    cells.clear();
    for (line = without_leading(line, blanks); !line.empty(); line = without_leading(line, blanks)) {
        std::size_t end = line.find_first_of(blanks);
        while (wide_gaps && end < line.size() - 1 && line[end] == ' ' &&
               blanks.find(line[end + 1]) == std::string_view::npos) {
            end = line.find_first_of(blanks, end + 1);
        }
        line.remove_prefix(cells.emplace_back(line.substr(0, end)).size());
    }
}

/// Empty cells at the end, which spreadsheets add, are dropped as long as `width` are left.
void split(std::string_view line, char delimiter, std::size_t width, Cells& cells) {
    if (delimiter == padding) {
        split_padded(line, false, cells);
        if (width != 0 && cells.size() > width) {
            Cells fewer;
            split_padded(line, true, fewer);
            cells = std::move(fewer.size() == width ? fewer : cells);
        }
        return;
    }
    if (delimiter == bar && without_leading(line, blanks).starts_with(bar)) {
        line = without_leading(line, blanks).substr(1);
    }
    const auto add_cell = [](void* text, std::size_t size, void* to) {
        std::string_view cell = without_leading({static_cast<char*>(text), size}, " ");
        static_cast<Cells*>(to)->emplace_back(cell.substr(0, cell.find_last_not_of(' ') + 1));
    };
    cells.clear();
    csv_parser parser{};
    csv_init(&parser, 0);
    csv_set_delim(&parser, static_cast<unsigned char>(delimiter));
    csv_parse(&parser, line.data(), line.size(), add_cell, nullptr, &cells);
    csv_fini(&parser, add_cell, nullptr, &cells);
    csv_free(&parser);
    while (cells.size() > width && cells.back().empty()) {
        cells.pop_back();
    }
}

Cells split(std::string_view line, char delimiter, std::size_t width = 0) {
    Cells cells;
    split(line, delimiter, width, cells);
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

class DelimitedRows final : public TableRows {
public:
    explicit DelimitedRows(TextStream& text) : text_(text) {
        std::size_t size = 0;
        for (Line line; ahead_.size() < lines_sampled && size < largest_sample && read_row(line);) {
            size += line.text.size();
            ahead_.push_back(line);
        }
        take_header(find_header());
        for (const Line& line : ahead_) {
            if (Cells cells = split(line.text, delimiter, header.size()); cells.size() == header.size()) {
                sample.push_back(std::move(cells));
            }
        }
    }

    bool next(Cells& cells) override {
        if (!next_line()) {
            return false;
        }
        split(latest_.text, delimiter, header.size(), cells);
        if (cells.size() != header.size()) {
            fail_at(latest_.number, fmt::format("{} cell{}, but the header has {}", cells.size(),
                                                cells.size() == 1 ? "" : "s", header.size()));
        }
        return true;
    }

    std::string place() const override { return fmt::format("line {}", latest_.number); }

private:
    struct Line {
        std::size_t number = 0;
        std::string text;
    };

    struct Candidate {
        std::size_t index = 0;
        char delimiter = ',';
        Cells names;
        bool has_frame = false;
        bool fits_rows = false;
        bool heads_numbers = false;

        std::pair<bool, std::size_t> merit() const { return {has_frame, names.size()}; }
    };

    [[noreturn]] void fail_at(std::size_t line, std::string_view cause) const {
        throw Error(fmt::format("{}: line {}: {}", text_.name(), line, cause));
    }

    /// Ends at LF, CRLF or CR.
    bool read_line(std::string& line) {
        line.clear();
        ++lines_read_;
        if (ended_by_ == '\r' && text_.ahead().starts_with('\n')) {
            text_.take(1);
        }
        for (std::string_view block; !(block = text_.ahead()).empty();) {
            const auto* end = std::ranges::find_if(block, [](char letter) { return letter == '\n' || letter == '\r'; });
            const auto size = static_cast<std::size_t>(end - block.begin());
            line.append(block.data(), size);
            if (line.size() > longest_line) {
                fail_at(lines_read_, "longer than the limit of 1 MiB a line");
            }
            text_.take(size);
            if (size < block.size()) {
                ended_by_ = *end;
                text_.take(1);
                return true;
            }
        }
        return !line.empty();
    }

    bool read_row(Line& line) {
        while (read_line(line.text)) {
            if (line.text.starts_with(byte_order_mark)) {
                line.text.erase(0, byte_order_mark.size());
            }
            make_spaces_plain(line.text);
            if (!is_empty_row(line.text)) {
                line.number = lines_read_;
                return true;
            }
        }
        return false;
    }

    bool next_line() {
        if (ahead_.empty()) {
            return read_row(latest_);
        }
        latest_ = std::move(ahead_.front());
        ahead_.pop_front();
        return true;
    }

    /// It has no names if the line cannot be a header.
    Candidate candidate(std::size_t index, char mark) const {
        const std::string_view line = ahead_[index].text;
        const Cells below = index + 1 < ahead_.size() ? split(ahead_[index + 1].text, mark) : Cells();
        const bool padded = mark == padding;
        Candidate one{index, mark,
                      padded ? split(without_leading(line, "# \t"), mark, below.size()) : split(line, mark)};
        const bool numbers_below = std::ranges::any_of(below, looks_like_number);
        one.has_frame = has_name(one.names, frame_column);
        one.fits_rows = one.names.size() == below.size();
        one.heads_numbers = numbers_below && std::ranges::all_of(one.names, looks_like_name);
        // Any sentence has spaces.
        const bool is_prose = padded && (!one.fits_rows || !numbers_below || line.find(bar) != std::string_view::npos);
        return !is_prose && (one.has_frame || one.heads_numbers) ? one : Candidate();
    }

    Candidate best_header(std::string_view tried) const {
        Candidate best;
        bool has_rows = false;  // Rows under `frame` are no title, even if a wider header follows them.
        for (std::size_t index = 0; !has_rows && index < std::min(ahead_.size(), most_title_lines + 1); ++index) {
            for (const char mark : tried) {
                Candidate one = candidate(index, mark);
                has_rows = has_rows || (one.has_frame && one.heads_numbers);
                if (one.merit() > best.merit()) {
                    best = std::move(one);
                }
            }
        }
        return best;
    }

    Candidate find_header() const {
        Candidate best = best_header(csv_delimiters);
        const bool tabs_may_pad = best.delimiter == '\t' && (!best.fits_rows || has_name(best.names, ""));
        if (best.names.size() <= 1 || tabs_may_pad) {
            const auto named = [](const Candidate& one) {
                return std::ranges::count_if(one.names, [](const std::string& name) { return !name.empty(); });
            };
            if (Candidate other = best_header(layout_delimiters); named(other) > 1 && named(other) >= named(best)) {
                best = std::move(other);
            }
        }
        if (best.names.empty()) {
            const bool wide = !ahead_.empty() && ahead_.front().text.find('\0') != std::string::npos;
            throw Error(fmt::format("{}: expected a header line of column names, and rows of numbers below it{}",
                                    text_.name(),
                                    wide ? "; this is UTF-16 or no text at all, and must be saved as UTF-8" : ""));
        }
        return best;
    }

    /// A title may have numbers, as `Seed,5` does, but not in the shape of a row, or under a header of its own.
    bool is_row_of_data(std::size_t index) const {
        if (ahead_[index].text.starts_with('{') && ahead_[index].text.find("\"frame\"") != std::string::npos) {
            return true;
        }
        return std::ranges::any_of(delimiters, [&](char mark) {
            Cells cells = split(ahead_[index].text, mark);
            const bool as_wide = mark == delimiter && cells.size() == header.size();
            if (index != 0 && (mark == delimiter || mark != padding) && cells.size() > 1) {
                const Cells above = split(ahead_[index - 1].text, mark);
                if (above.size() == cells.size() && std::ranges::all_of(above, looks_like_name) &&
                    std::ranges::any_of(above, [&](const std::string& name) {
                        return !name.empty() && has_name(header, column_name(name));
                    })) {
                    return true;
                }
            }
            std::erase(cells, "");
            const auto numbers = static_cast<std::size_t>(std::ranges::count_if(cells, is_number));
            return numbers != 0 &&
                   (numbers == cells.size() || (as_wide && 2 * numbers > cells.size()) ||
                    (mark == delimiter && is_number(cells.front()) && (as_wide || 2 * numbers > cells.size())));
        });
    }

    /// It has numbers, in just the cells where the other line has them.
    bool has_the_shape_of(std::size_t index, std::size_t other) const {
        const Cells cells = split(ahead_[index].text, delimiter);
        return other < ahead_.size() && cells.size() > 1 && std::ranges::any_of(cells, is_number) &&
               std::ranges::equal(cells, split(ahead_[other].text, delimiter), {}, is_number, is_number);
    }

    void take_header(const Candidate& found) {
        const std::size_t line = ahead_[found.index].number;
        if (found.names.size() > most_columns) {
            fail_at(line, fmt::format("more than the limit of {} columns", most_columns));
        }
        delimiter = found.delimiter;
        std::ranges::transform(found.names, std::back_inserter(header), column_name);
        for (std::size_t index = 0; index < found.index; ++index) {
            if (is_row_of_data(index) || has_the_shape_of(index, found.index + 1)) {
                fail_at(ahead_[index].number,
                        fmt::format("a row of data above the header on line {}; a log has one header, before its rows",
                                    line));
            }
        }
        ahead_.erase(ahead_.begin(), ahead_.begin() + static_cast<std::ptrdiff_t>(found.index));
        next_line();
    }

    TextStream& text_;
    std::size_t lines_read_ = 0;
    char ended_by_ = 0;
    std::deque<Line> ahead_;
    Line latest_;
};

}  // namespace

std::unique_ptr<TableRows> delimited_rows(TextStream& text) {
    return std::make_unique<DelimitedRows>(text);
}

}  // namespace lockstep
