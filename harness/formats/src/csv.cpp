#include "formats/csv.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "formats/trace_file.hpp"
#include "model/error.hpp"
#include "table/table_rows.hpp"

namespace lockstep {

TextStream::TextStream(const std::filesystem::path& path)
    : name_(path.string()), file_(gzopen(path.c_str(), "rb"), gzclose) {
    if (!file_) {
        throw Error(fmt::format("{}: cannot read it: {}", name_, std::generic_category().message(errno)));
    }
    note_input(path);
    keep_within_limit(std::filesystem::is_regular_file(path) ? std::filesystem::file_size(path) : 0);
    if (ahead().starts_with(byte_order_mark)) {
        take(byte_order_mark.size());
    }
}

std::string_view TextStream::further() {
    std::array<char, 16384> block;
    const int size = gzread(file_.get(), block.data(), block.size());
    int code = Z_OK;
    if (const char* message = gzerror(file_.get(), &code); size <= 0 && code != Z_OK) {
        throw Error(message);  // It begins with the file's name.
    }
    keep_within_limit(size_ += static_cast<std::size_t>(size));
    return buffer_.erase(0, std::exchange(taken_, 0)).append(block.data(), static_cast<std::size_t>(size));
}

void TextStream::keep_within_limit(std::uintmax_t size) const {
    if (size > largest_trace) {
        throw Error(fmt::format("{}: {}", name_, past_largest_trace));
    }
}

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

CsvReader::CsvReader(const std::filesystem::path& path)
    : text_(std::make_unique<TextStream>(path)),
      rows_(find_json(text_->ahead()) ? json_rows(*text_) : delimited_rows(*text_)) {}

CsvReader::~CsvReader() = default;

const std::string& CsvReader::name() const {
    return text_->name();
}

std::string CsvReader::label(std::size_t place) const {
    return header()[place].empty() ? fmt::format("column {}", place + 1) : header()[place];
}

std::optional<std::size_t> CsvReader::find(std::string_view column) const {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < header().size(); ++i) {
        if (same_column(header()[i], column) && std::exchange(found, i)) {
            fail(fmt::format("two columns are named {}", in_quotes(column)));
        }
    }
    return found;
}

void TableRows::fail(std::string_view cause) const {
    throw Error(fmt::format("{}: {}: {}", stream.name(), place(), cause));
}

}  // namespace lockstep
