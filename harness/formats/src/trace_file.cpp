#include "formats/trace_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/error.hpp"

namespace lockstep {

std::string trace_header(const Fields& fields, std::span<const std::size_t> columns) {
    std::string line = "frame";
    for (const std::size_t slot : columns) {
        line += ',' + fields.slot_name(slot);
    }
    return line + '\n';
}

std::string trace_row(const Fields& fields, std::span<const std::size_t> columns, std::size_t frame,
                      std::span<const Value> state) {
    std::string line = fmt::to_string(frame);
    for (const std::size_t slot : columns) {
        line += ',';
        line += to_text(fields.owner_of(slot).type, state[slot]);
    }
    line += '\n';
    return line;
}

TraceReader::TraceReader(const std::filesystem::path& path, const Fields& fields)
    : table_(path), numbers_(table_), fields_(fields) {
    const auto frame_cell = table_.find(frame_column);
    if (!frame_cell) {
        table_.fail("expected a header line that has the column \"frame\"");
    }
    frame_cell_ = *frame_cell;
    std::vector<std::string> names;
    for (std::size_t slot = 0; slot < fields.slots(); ++slot) {
        names.push_back(fields.slot_name(slot));
    }
    for (std::size_t place = 0; place < table_.header().size(); ++place) {
        const std::string& name = table_.header()[place];
        const auto is_it = [&](const std::string& field) { return same_column(field, name); };
        if (const auto known = std::ranges::find_if(names, is_it); known != names.end()) {
            columns_.push_back(static_cast<std::size_t>(known - names.begin()));
            places_.push_back(*table_.find(name));
            numbers_.learn_marks(place);
        } else if (place != frame_cell_) {
            unknown_.push_back(table_.label(place));
        }
    }
    if (columns_.empty()) {
        table_.fail(unknown_.empty() ? "it has no column but \"frame\", so nothing would be compared"
                                     : "no column is a field, so nothing would be compared: " +
                                           unknown_name("column", unknown_.front(), names_of(fields)));
    }
}

std::vector<std::string> TraceReader::left_out() const {
    std::vector<std::string> names = unknown_;
    std::ranges::copy(table_.late_columns(), std::back_inserter(names));
    std::ranges::copy(unmodelled_.names(), std::back_inserter(names));
    return names;
}

Value TraceReader::parse(const std::string& cell, std::size_t slot) {
    const Field& field = fields_.owner_of(slot);
    const Number number = numbers_.read(cell, field.name, &field, Radix::unstated);
    if (!number.other.empty()) {
        table_.fail(
            fmt::format("{}: expected {}, found {}", fields_.slot_name(slot), expected_of(&field), in_quotes(cell)));
    }
    return unmodelled_.drop(field, with_own_sign(field, number.value));
}

bool TraceReader::next(std::span<Value> state) {
    if (!table_.next(cells_)) {
        if (frame_ == 0) {
            table_.fail("no rows follow the header");
        }
        return false;
    }
    if (numbers_.read(cells_[frame_cell_], frame_column, nullptr, Radix::unstated) != Number{frame_}) {
        table_.fail(fmt::format("expected frame {}, found {}; a trace has every frame from 0, in order", frame_,
                                in_quotes(cells_[frame_cell_])));
    }
    ++frame_;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        state[columns_[i]] = parse(cells_[places_[i]], columns_[i]);
    }
    return true;
}

}  // namespace lockstep
