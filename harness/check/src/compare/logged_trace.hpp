// One of the two files of a comparison: its columns under the names that the user gave, and its rows as numbers.
#pragma once

#include "check/compare.hpp"
#include "check/game_guess.hpp"
#include "formats/logged_value.hpp"

namespace lockstep {

/// Equal for two names just if they are the same_column, and quicker to compare thousands by.
std::string column_key(std::string_view name);

/// How a column's cells become numbers.
struct Reading {
    const Field* field = nullptr;
    bool keeps_digits = false;  ///< A decimal that no 32-bit float is printed as is not rounded to one.
    bool keeps_bits = false;    ///< Even those outside the model.
    bool may_be_text = false;   ///< For an extra column, which must not stop the others from being compared.
};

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

    std::vector<SeenColumn> seen() const;
    /// Whether a row of the sample has the bits that the field starts with, and so looks to be the game's.
    bool shows_usual_bits(std::string_view name, const Field& field) const;

    /// Adds a column to each row.
    void select(std::string_view name, const Reading& reading);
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

    /// These two go by the rows that have been read. This gives late columns, and bits outside the model.
    std::vector<std::string> left_out() const;
    /// Whether a selected angle was written with another sign than its field has.
    bool had_other_sign(std::size_t selected) const { return selected_[selected].other_sign; }

private:
    struct Source {
        std::string name;
        std::size_t place;
        std::optional<unsigned> bit;
        bool mapped = false;
        Reading reading;
        bool other_sign = false;
        std::string key = column_key(name);
    };

    const Source& source_of(std::string_view name) const;
    bool counts_frames_in_decimal() const;
    void read_frame();
    Number read(Source& source);

    CsvReader table_;
    CellReader numbers_;
    UnmodelledBits unmodelled_;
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
