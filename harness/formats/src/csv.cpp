#include "formats/csv.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/format.h>

#include "table/table_rows.hpp"

namespace lockstep {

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

const std::vector<std::string>& CsvReader::header() const {
    return rows_->header;
}

std::string CsvReader::label(std::size_t place) const {
    return header()[place].empty() ? fmt::format("column {}", place + 1) : header()[place];
}

const std::vector<std::string>& CsvReader::late_columns() const {
    return rows_->late_columns;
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

char CsvReader::delimiter() const {
    return rows_->delimiter;
}

const std::vector<std::vector<std::string>>& CsvReader::sample() const {
    return rows_->sample;
}

bool CsvReader::next(std::vector<std::string>& cells) {
    return rows_->next(cells);
}

void CsvReader::fail(std::string_view cause) const {
    rows_->fail(cause);
}

}  // namespace lockstep
