#include "formats/csv.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <system_error>

#include <csv.h>
#include <fmt/format.h>
#include <zlib.h>

#include "formats/file.hpp"
#include "model/error.hpp"

namespace lockstep {
namespace {

constexpr std::uintmax_t largest_trace = 1024 * mebibyte;
constexpr std::size_t longest_line = mebibyte;
constexpr std::size_t most_title_lines = 20;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

void to_snake_case(std::string& name) {
    for (char& letter : name) {
        letter = letter == ' ' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
}

}  // namespace

class CsvReader::Lines {
public:
    explicit Lines(const std::filesystem::path& path)
        : name_(path.string()), file_(gzopen(path.c_str(), "rb"), gzclose) {
        if (!file_) {
            throw Error(fmt::format("{}: cannot read it: {}", name_, std::generic_category().message(errno)));
        }
        keep_within_limit(std::filesystem::is_regular_file(path) ? std::filesystem::file_size(path) : 0);
    }

    /// Ends at LF, CRLF or CR.
    bool next(std::string& line) {
        line.clear();
        ++number_;
        gzFile file = file_.get();
        int letter = gzgetc(file);
        if (letter == '\n' && ended_by_ == '\r') {
            letter = gzgetc(file);
        }
        for (; letter >= 0 && letter != '\n' && letter != '\r'; letter = gzgetc(file)) {
            if (line.size() == longest_line) {
                fail("longer than the limit of 1 MiB a line");
            }
            line.push_back(static_cast<char>(letter));
        }
        ended_by_ = letter;
        keep_within_limit(size_ += line.size() + 1);
        int code = Z_OK;
        if (const char* message = gzerror(file, &code); code != Z_OK) {
            throw Error(message);  // It begins with the file's name.
        }
        return letter >= 0 || !line.empty();
    }

    [[noreturn]] void fail(std::string_view cause) const {
        throw Error(fmt::format("{}: line {}: {}", name_, number_, cause));
    }

private:
    void keep_within_limit(std::uintmax_t size) const {
        if (size > largest_trace) {
            throw Error(name_ + ": larger than the limit of 1 GiB a trace");
        }
    }

    std::string name_;
    std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
    std::size_t number_ = 0;
    std::uintmax_t size_ = 0;
    int ended_by_ = 0;
};

CsvReader::CsvReader(const std::filesystem::path& path, std::string_view key_column)
    : lines_(std::make_unique<Lines>(path)) {
    std::string line;
    for (std::size_t passed = 0; passed <= most_title_lines && lines_->next(line); ++passed) {
        if (line.starts_with(byte_order_mark)) {
            line.erase(0, byte_order_mark.size());
        }
        for (const char delimiter : {',', ';', '\t'}) {
            delimiter_ = delimiter;
            split(line, header_);
            std::ranges::for_each(header_, to_snake_case);
            if (std::ranges::find(header_, key_column) != header_.end()) {
                return;
            }
        }
    }
    throw Error(fmt::format("{}: expected UTF-8 text with a header line that has the column \"{}\"", path.string(),
                            key_column));
}

CsvReader::~CsvReader() = default;

/// Empty cells at the end, which spreadsheets add, are dropped.
void CsvReader::split(std::string_view line, std::vector<std::string>& cells) const {
    const auto add_cell = [](void* text, std::size_t size, void* to) {
        static_cast<std::vector<std::string>*>(to)->emplace_back(std::string_view(static_cast<char*>(text), size));
    };
    cells.clear();
    csv_parser parser{};
    csv_init(&parser, 0);
    csv_set_delim(&parser, static_cast<unsigned char>(delimiter_));
    csv_parse(&parser, line.data(), line.size(), add_cell, nullptr, &cells);
    csv_fini(&parser, add_cell, nullptr, &cells);
    csv_free(&parser);
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
}

bool CsvReader::next(std::vector<std::string>& cells) {
    for (std::string line; lines_->next(line);) {
        split(line, cells);
        if (cells.size() == header_.size()) {
            return true;
        }
        if (!cells.empty()) {
            fail(fmt::format("{} cells, but the header has {}", cells.size(), header_.size()));
        }
    }
    return false;
}

void CsvReader::fail(std::string_view cause) const {
    lines_->fail(cause);
}

}  // namespace lockstep
