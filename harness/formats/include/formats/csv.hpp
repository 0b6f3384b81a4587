// Tables as people and spreadsheets save them, read a row at a time.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// The header is the first line with a cell `key_column`; a title above it is passed over, and it decides between
/// commas, semicolons and tabs. Empty rows are skipped. The file may be gzipped.
class CsvReader {
public:
    CsvReader(const std::filesystem::path& path, std::string_view key_column);
    CsvReader(const CsvReader&) = delete;
    CsvReader& operator=(const CsvReader&) = delete;
    ~CsvReader();

    /// In lower snake case.
    const std::vector<std::string>& header() const { return header_; }
    /// Where commas do not separate cells, they may be decimal points.
    bool comma_separated() const { return delimiter_ == ','; }

    /// Fills `cells` with as many as the header has. False at the end.
    bool next(std::vector<std::string>& cells);

    /// Names the file, and the line last read.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    class Lines;

    void split(std::string_view line, std::vector<std::string>& cells) const;

    std::unique_ptr<Lines> lines_;
    std::vector<std::string> header_;
    char delimiter_ = ',';
};

}  // namespace lockstep
