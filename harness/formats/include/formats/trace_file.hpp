// Traces: CSV with a row a frame, row 0 being the start.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/cell.hpp"
#include "formats/file.hpp"
#include "formats/logged_value.hpp"
#include "model/field.hpp"

namespace lockstep {

inline constexpr std::uintmax_t largest_trace = 1024 * mebibyte;
inline constexpr std::string_view past_largest_trace = "larger than the limit of 1 GiB a trace";

/// `columns` are slots of `fields`. Each line ends in a newline.
std::string trace_header(const Fields& fields, std::span<const std::size_t> columns);
std::string trace_row(const Fields& fields, std::span<const std::size_t> columns, std::size_t frame,
                      std::span<const Value> state);

/// The file may have any of the fields, hidden ones too, in any order, and other columns beside them.
/// Angles come with their field's sign, and flags without the bits that are outside the model.
class TraceReader {
public:
    TraceReader(const std::filesystem::path& path, const Fields& fields);

    /// The slots that it has.
    std::span<const std::size_t> columns() const { return columns_; }

    /// Sets those slots from the next row. False at the end.
    bool next(std::span<Value> state);

    /// The columns that are no field, and the bits that the rows so far had to lose: `rng`, `flags bits 0x30000`.
    std::vector<std::string> left_out() const;

private:
    Value parse(const std::string& cell, std::size_t slot);

    CsvReader table_;
    CellReader numbers_;
    const Fields& fields_;
    std::vector<std::size_t> columns_;
    std::vector<std::size_t> places_;  ///< Of the columns, in a row.
    std::vector<std::string> unknown_;
    UnmodelledBits unmodelled_;
    std::size_t frame_cell_ = 0;
    std::int64_t frame_ = 0;
    std::vector<std::string> cells_;
};

}  // namespace lockstep
