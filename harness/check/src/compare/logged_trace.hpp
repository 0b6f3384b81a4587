// One of the two files of a comparison: its columns under the names that the user gave, and its rows as numbers.
#pragma once

#include "check/compare.hpp"

namespace lockstep {

/// Equal for two names just if they are the same_column, and quicker to compare thousands by.
std::string column_key(std::string_view name);

class LoggedTrace {
public:
    /// `role` is `original` or `port`.
    LoggedTrace(const std::filesystem::path& path, std::string_view role);

    /// As the file has it, whatever was mapped.
    bool has_written(std::string_view column) const { return table_.find(column).has_value(); }
    const std::vector<std::string>& header() const { return table_.header(); }
    void apply(const ColumnMap& map);

    std::vector<std::string> names() const;
    bool has(std::string_view name) const;

    /// Adds a column to each row.
    void select(std::string_view name, const Field* field);
    /// Without this, rows are numbered from 0.
    void select_frame();
    /// Those that nothing reads.
    std::vector<std::string> unselected() const;

    /// These two go by the selected columns.
    bool looks_hex() const;
    void set_radix(Radix radix);

    /// False at the end.
    bool advance();
    Value frame() const { return frame_; }
    const std::vector<Number>& row() const { return row_; }

private:
    struct Source {
        std::string name;
        std::size_t place;
        std::optional<unsigned> bit;
        bool mapped = false;
        const Field* field = nullptr;
        std::string key = column_key(name);
    };

    const Source& source_of(std::string_view name) const;
    bool counts_frames_in_decimal() const;
    void read_frame();
    Number read(const Source& source) const;

    CsvReader table_;
    CellReader numbers_;
    bool is_original_;
    std::vector<Source> offered_;
    std::vector<Source> selected_;
    std::optional<std::size_t> frame_place_;
    Radix radix_ = Radix::unstated;
    Radix frame_radix_ = Radix::unstated;
    std::vector<std::string> cells_;
    std::vector<Number> row_;
    Value frame_ = -1;
};

}  // namespace lockstep
