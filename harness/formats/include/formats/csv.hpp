// Tables as people and spreadsheets save them, read a row at a time.
#pragma once

#include <deque>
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

/// The header is the widest line with the column `frame`, or else of names with numbers below it. A title
/// above it is passed over, and it decides between commas, semicolons and tabs. Empty rows are skipped. The file is
/// read once, so it may be a pipe, and it may be gzipped.
class CsvReader {
public:
    explicit CsvReader(const std::filesystem::path& path);
    CsvReader(const CsvReader&) = delete;
    CsvReader& operator=(const CsvReader&) = delete;
    ~CsvReader();

    const std::string& name() const { return name_; }
    /// As column_name gives them.
    const std::vector<std::string>& header() const { return header_; }
    /// Throws Error if two columns have that name.
    std::optional<std::size_t> find(std::string_view column) const;
    char delimiter() const { return delimiter_; }
    /// The first few hundred rows, which show how the file writes its numbers. `next` gives them too.
    const std::vector<std::vector<std::string>>& sample() const { return sample_; }

    /// Fills `cells` with as many as the header has. False at the end.
    bool next(std::vector<std::string>& cells);

    /// Names the file, and the line of the latest row.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    class Lines;

    struct Line {
        std::size_t number = 0;
        std::string text;
    };

    void find_header();
    void take_header(std::size_t index, char delimiter);
    bool next_line(Line& line);

    std::string name_;
    std::unique_ptr<Lines> lines_;
    std::deque<Line> ahead_;
    Line latest_;
    std::vector<std::string> header_;
    std::vector<std::vector<std::string>> sample_;
    char delimiter_ = ',';
};

}  // namespace lockstep
