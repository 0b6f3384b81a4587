#include "formats/csv.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <system_error>
#include <utility>

#include <csv.h>
#include <fmt/format.h>
#include <zlib.h>

#include "formats/file.hpp"
#include "formats/trace_limit.hpp"
#include "model/error.hpp"

namespace lockstep {
namespace {

constexpr std::size_t longest_line = mebibyte;
constexpr std::size_t most_title_lines = 20;
constexpr std::size_t most_columns = 4096;
constexpr std::size_t lines_sampled = 300;
constexpr std::size_t largest_sample = mebibyte;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view delimiters = ",;\t";

/// No-break spaces become plain ones, and those at either end go.
void tidy(std::string& cell) {
    if (cell.find(no_break_space) != std::string::npos) {
        std::string plain;
        for (std::string_view rest = cell; !rest.empty();) {
            const bool is_space = rest.starts_with(no_break_space);
            plain += is_space ? ' ' : rest.front();
            rest.remove_prefix(is_space ? no_break_space.size() : 1);
        }
        cell = std::move(plain);
    }
    cell.erase(cell.find_last_not_of(' ') + 1).erase(0, cell.find_first_not_of(' '));
}

/// Empty cells at the end, which spreadsheets add, are dropped as long as `fewest` are left.
void split(std::string_view line, char delimiter, std::size_t fewest, std::vector<std::string>& cells) {
    const auto add_cell = [](void* text, std::size_t size, void* to) {
        static_cast<std::vector<std::string>*>(to)->emplace_back(std::string_view(static_cast<char*>(text), size));
    };
    cells.clear();
    csv_parser parser{};
    csv_init(&parser, 0);
    csv_set_delim(&parser, static_cast<unsigned char>(delimiter));
    csv_parse(&parser, line.data(), line.size(), add_cell, nullptr, &cells);
    csv_fini(&parser, add_cell, nullptr, &cells);
    csv_free(&parser);
    while (cells.size() > fewest && cells.back().empty()) {
        cells.pop_back();
    }
    std::ranges::for_each(cells, tidy);
}

std::vector<std::string> split(std::string_view line, char delimiter) {
    std::vector<std::string> cells;
    split(line, delimiter, 0, cells);
    return cells;
}

/// A Markdown fence counts: tables get pasted from bug reports.
bool is_empty_row(std::string_view line) {
    return line.find_first_not_of(",;\t \"") == std::string_view::npos || line.starts_with("```");
}

bool looks_like_number(std::string_view cell) {
    const std::size_t first = cell.find_first_not_of("+-.");
    return first != std::string_view::npos && (cell[first] == '$' || (cell[first] >= '0' && cell[first] <= '9')) &&
           cell.find_first_not_of("0123456789abcdefABCDEFxX$+-.,") == std::string_view::npos;
}

bool looks_like_name(std::string_view cell) {
    return !looks_like_number(cell) && cell.find_first_of(";\t") == std::string_view::npos;
}

}  // namespace

std::string column_name(std::string_view written) {
    std::string name;
    for (const char letter : written.substr(std::min(written.find_first_not_of("# "), written.size()))) {
        if (letter != ' ' && letter != '-') {
            name += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
        } else if (!name.ends_with('_')) {
            name += '_';
        }
    }
    return name;
}

bool same_column(std::string_view one, std::string_view other) {
    const auto letters = [](std::string_view name) {
        std::string kept(name);
        std::erase(kept, '_');
        return kept;
    };
    return letters(one) == letters(other);
}

class CsvReader::Lines {
public:
    explicit Lines(const std::filesystem::path& path)
        : name_(path.string()), file_(gzopen(path.c_str(), "rb"), gzclose) {
        if (!file_) {
            throw Error(fmt::format("{}: cannot read it: {}", name_, std::generic_category().message(errno)));
        }
        keep_within_limit(std::filesystem::is_regular_file(path) ? std::filesystem::file_size(path) : 0);
    }

    /// The next that is no empty row.
    bool next(Line& line) {
        while (read(line.text)) {
            if (line.text.starts_with(byte_order_mark)) {
                line.text.erase(0, byte_order_mark.size());
            }
            if (!is_empty_row(line.text)) {
                line.number = number_;
                return true;
            }
        }
        return false;
    }

private:
    /// Ends at LF, CRLF or CR.
    bool read(std::string& line) {
        line.clear();
        ++number_;
        if (ended_by_ == '\r' && has_more() && rest_.front() == '\n') {
            rest_.remove_prefix(1);
        }
        while (has_more()) {
            const auto* end = std::ranges::find_if(rest_, [](char letter) { return letter == '\n' || letter == '\r'; });
            line.append(rest_.data(), static_cast<std::size_t>(end - rest_.begin()));
            if (line.size() > longest_line) {
                throw Error(fmt::format("{}: line {}: longer than the limit of 1 MiB a line", name_, number_));
            }
            rest_ = {end, rest_.end()};
            if (!rest_.empty()) {
                ended_by_ = rest_.front();
                rest_.remove_prefix(1);
                return true;
            }
        }
        return !line.empty();
    }

    bool has_more() {
        if (!rest_.empty()) {
            return true;
        }
        const int size = gzread(file_.get(), block_.data(), static_cast<unsigned>(block_.size()));
        int code = Z_OK;
        if (const char* message = gzerror(file_.get(), &code); size <= 0 && code != Z_OK) {
            throw Error(message);  // It begins with the file's name.
        }
        rest_ = {block_.data(), static_cast<std::size_t>(size)};
        keep_within_limit(size_ += rest_.size());
        return !rest_.empty();
    }

    void keep_within_limit(std::uintmax_t size) const {
        if (size > largest_trace) {
            throw Error(fmt::format("{}: {}", name_, past_largest_trace));
        }
    }

    std::string name_;
    std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
    std::size_t number_ = 0;
    std::uintmax_t size_ = 0;
    std::array<char, 16384> block_{};
    std::string_view rest_;  ///< Of the block.
    char ended_by_ = 0;
};

CsvReader::CsvReader(const std::filesystem::path& path) : name_(path.string()), lines_(std::make_unique<Lines>(path)) {
    std::size_t size = 0;
    for (Line line; ahead_.size() < lines_sampled && size < largest_sample && lines_->next(line);) {
        size += line.text.size();
        ahead_.push_back(line);
    }
    find_header();
    for (const Line& line : ahead_) {
        std::vector<std::string> cells;
        split(line.text, delimiter_, header_.size(), cells);
        if (cells.size() == header_.size()) {
            sample_.push_back(std::move(cells));
        }
    }
}

CsvReader::~CsvReader() = default;

void CsvReader::find_header() {
    struct Candidate {
        std::size_t index = 0;
        char delimiter = ',';
        std::pair<bool, std::size_t> merit;  ///< It has `frame`; its width.
    };
    Candidate best;
    bool has_rows = false;  // Rows under `frame` are no title, even if a wider header follows them.
    for (std::size_t index = 0; !has_rows && index < std::min(ahead_.size(), most_title_lines + 1); ++index) {
        for (const char delimiter : delimiters) {
            const std::vector<std::string> names = split(ahead_[index].text, delimiter);
            const bool has_frame =
                std::ranges::any_of(names, [](const std::string& name) { return column_name(name) == frame_column; });
            const bool heads_numbers = index + 1 < ahead_.size() && std::ranges::all_of(names, looks_like_name) &&
                                       std::ranges::any_of(split(ahead_[index + 1].text, delimiter), looks_like_number);
            if (const std::pair merit(has_frame, names.size()); (has_frame || heads_numbers) && merit > best.merit) {
                best = {index, delimiter, merit};
            }
            has_rows = has_rows || (has_frame && heads_numbers);
        }
    }
    if (best.merit.second == 0) {
        const bool wide = !ahead_.empty() && ahead_.front().text.find('\0') != std::string::npos;
        throw Error(fmt::format("{}: expected a header line of column names, and rows of numbers below it{}", name_,
                                wide ? "; this is UTF-16 or no text at all, and must be saved as UTF-8" : ""));
    }
    take_header(best.index, best.delimiter);
}

void CsvReader::take_header(std::size_t index, char delimiter) {
    ahead_.erase(ahead_.begin(), ahead_.begin() + static_cast<std::ptrdiff_t>(index));
    next_line(latest_);
    delimiter_ = delimiter;
    std::ranges::transform(split(latest_.text, delimiter), std::back_inserter(header_), column_name);
    if (header_.size() > most_columns) {
        fail(fmt::format("more than the limit of {} columns", most_columns));
    }
}

std::optional<std::size_t> CsvReader::find(std::string_view column) const {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < header_.size(); ++i) {
        if (same_column(header_[i], column) && std::exchange(found, i)) {
            fail(fmt::format("two columns are named {}", in_quotes(column)));
        }
    }
    return found;
}

bool CsvReader::next_line(Line& line) {
    if (ahead_.empty()) {
        return lines_->next(line);
    }
    line = std::move(ahead_.front());
    ahead_.pop_front();
    return true;
}

bool CsvReader::next(std::vector<std::string>& cells) {
    if (!next_line(latest_)) {
        return false;
    }
    split(latest_.text, delimiter_, header_.size(), cells);
    if (cells.size() != header_.size()) {
        fail(fmt::format("{} cell{}, but the header has {}", cells.size(), cells.size() == 1 ? "" : "s",
                         header_.size()));
    }
    return true;
}

void CsvReader::fail(std::string_view cause) const {
    throw Error(fmt::format("{}: line {}: {}", name_, latest_.number, cause));
}

}  // namespace lockstep
