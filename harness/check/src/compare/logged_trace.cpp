#include "compare/logged_trace.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/number.hpp"

namespace lockstep {
namespace {

constexpr Value last_frame_number = Value{1} << 53;

}  // namespace

std::string column_key(std::string_view name) {
    std::string key(name);
    std::erase(key, '_');
    return key;
}

LoggedTrace::LoggedTrace(const std::filesystem::path& path, std::string_view role)
    : table_(path),
      numbers_(table_, fmt::format("say which files are hex with --hex={}, --hex=both or --hex=none", role)),
      is_original_(role == "original") {
    for (std::size_t place = 0; place < header().size(); ++place) {
        if (!header()[place].empty()) {
            offered_.push_back({header()[place], place});
        }
    }
}

void LoggedTrace::apply(const ColumnMap& map) {
    const std::size_t place = *table_.find(map.column);
    std::erase_if(offered_, [&](const Source& source) {
        return !source.mapped && (same_column(source.name, map.field) || (!map.bit && source.place == place));
    });
    offered_.push_back({map.field, place, map.bit, true});
}

std::vector<std::string> LoggedTrace::names() const {
    std::vector<std::string> names;
    for (const Source& source : offered_) {
        if (source.mapped || std::ranges::none_of(offered_, [&](const Source& other) {
                return other.bit && other.place == source.place;
            })) {
            names.push_back(source.name);
        }
    }
    return names;
}

bool LoggedTrace::has(std::string_view name) const {
    return std::ranges::find(offered_, column_key(name), &Source::key) != offered_.end();
}

const LoggedTrace::Source& LoggedTrace::source_of(std::string_view name) const {
    const std::string key = column_key(name);
    if (std::ranges::count(offered_, key, &Source::key) > 1) {
        table_.fail(fmt::format("two columns are named {}", in_quotes(name)));
    }
    return *std::ranges::find(offered_, key, &Source::key);
}

void LoggedTrace::select(std::string_view name, const Field* field) {
    selected_.push_back(source_of(name));
    selected_.back().field = field;
}

void LoggedTrace::select_frame() {
    frame_place_ = source_of(frame_column).place;
}

std::vector<std::string> LoggedTrace::unselected() const {
    std::vector<std::string> names;
    for (std::size_t place = 0; place < header().size(); ++place) {
        if (place != frame_place_ && std::ranges::count(selected_, place, &Source::place) == 0) {
            names.push_back(header()[place].empty() ? fmt::format("column {}", place + 1) : header()[place]);
        }
    }
    return names;
}

bool LoggedTrace::looks_hex() const {
    return std::ranges::any_of(table_.sample(), [&](const std::vector<std::string>& row) {
        return (frame_place_ && looks_like_bare_hex(row[*frame_place_])) ||
               std::ranges::any_of(selected_,
                                   [&](const Source& source) { return looks_like_bare_hex(row[source.place]); });
    });
}

/// Many logs of hex values do, and show it by going from 9 to 10.
bool LoggedTrace::counts_frames_in_decimal() const {
    bool carried = false;
    std::optional<Value> before;
    for (const std::vector<std::string>& row : table_.sample()) {
        const std::string& cell = row[*frame_place_];
        if (cell.find_first_not_of("0123456789") != std::string::npos) {
            return false;
        }
        const auto frame = parse_integer(cell);
        carried = carried || (frame && before == *frame - 1 && *frame % 10 == 0);
        before = frame;
    }
    return carried;
}

void LoggedTrace::set_radix(Radix radix) {
    radix_ = radix;
    frame_radix_ = radix == Radix::hex && frame_place_ && counts_frames_in_decimal() ? Radix::decimal : radix;
}

void LoggedTrace::read_frame() {
    const std::string& cell = cells_[*frame_place_];
    const Number frame = numbers_.read(cell, frame_column, nullptr, frame_radix_);
    if (!frame.other.empty() || frame.value < 0 || frame.value > last_frame_number) {
        table_.fail(fmt::format("frame: expected a whole number from 0, found {}", in_quotes(cell)));
    }
    if (frame.value <= frame_) {
        table_.fail(fmt::format("frame {} follows frame {}, but frames must rise; --ignore frame pairs rows in order",
                                frame.value, frame_));
    }
    frame_ = frame.value;
}

Number LoggedTrace::read(const Source& source) const {
    const std::string& cell = cells_[source.place];
    const std::string& column = header()[source.place];
    Number number = numbers_.read(cell, column, source.bit ? nullptr : source.field, radix_);
    if (source.bit) {
        if (!number.other.empty()) {
            table_.fail(fmt::format("{}: expected a whole number to take a bit of, found {}", column, in_quotes(cell)));
        }
        const Value bit = (number.value >> *source.bit) & 1;
        return numbers_.read(bit != 0 ? "1" : "0", column, source.field, Radix::decimal);
    }
    if (is_original_ && number.other == not_a_number) {
        table_.fail(
            fmt::format("{}: {} does not say which NaN; log its bits, as in 0x7FC00000", column, in_quotes(cell)));
    }
    return number;
}

bool LoggedTrace::advance() {
    if (!table_.next(cells_)) {
        if (frame_ < 0) {
            table_.fail("no rows follow the header, so nothing was compared");
        }
        return false;
    }
    if (frame_place_) {
        read_frame();
    } else {
        ++frame_;
    }
    row_.clear();
    for (const Source& source : selected_) {
        row_.push_back(read(source));
    }
    return true;
}

}  // namespace lockstep
