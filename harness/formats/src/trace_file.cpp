#include "formats/trace_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/number.hpp"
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
    : table_(path, "frame"), fields_(fields) {
    std::vector<std::string> names;
    for (std::size_t slot = 0; slot < fields.slots(); ++slot) {
        names.push_back(fields.slot_name(slot));
    }
    for (const std::string& name : table_.header()) {
        if (std::ranges::count(table_.header(), name) > 1) {
            table_.fail(fmt::format("two columns are named {}", in_quotes(name)));
        }
        if (name == "frame") {
            frame_cell_ = columns_.size();
        } else if (const auto known = std::ranges::find(names, name); known != names.end()) {
            columns_.push_back(static_cast<std::size_t>(known - names.begin()));
        } else {
            table_.fail(unknown_name("column", name, names_of(fields)));
        }
    }
    if (columns_.empty()) {
        table_.fail("it has no column but \"frame\", so nothing would be compared");
    }
}

Value TraceReader::parse(const std::string& cell, std::size_t slot) const {
    const Type type = fields_.owner_of(slot).type;
    const auto refuse = [&](std::string_view expected) {
        table_.fail(fmt::format("{}: expected {}, found {}", fields_.slot_name(slot), expected, in_quotes(cell)));
    };
    if (type != Type::f32 && (cell.ends_with(".000") || cell.ends_with(",000"))) {
        refuse("a whole number with no mark that could separate either thousands or decimals");
    }
    std::string text = cell;
    if (!table_.comma_separated()) {
        std::ranges::replace(text, ',', '.');
    }
    if (type == Type::f32) {
        const auto number = parse_float(text);
        if (!number) {
            refuse("a number that a 32-bit float can hold, or its bits as in 0x3F800000");
        }
        return from_float(*number);
    }
    const auto number = parse_integer(text);
    if (!number) {
        refuse("a whole decimal number");
    }
    return *number;
}

bool TraceReader::next(std::span<Value> state) {
    if (!table_.next(cells_)) {
        if (frame_ == 0) {
            table_.fail("no rows follow the header");
        }
        return false;
    }
    if (parse_integer(cells_[frame_cell_]) != frame_) {
        table_.fail(fmt::format("expected frame {}, found {}; a trace has every frame from 0, in order", frame_,
                                in_quotes(cells_[frame_cell_])));
    }
    ++frame_;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        state[columns_[i]] = parse(cells_[i < frame_cell_ ? i : i + 1], columns_[i]);
    }
    return true;
}

}  // namespace lockstep
