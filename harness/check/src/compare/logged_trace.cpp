#include "compare/logged_trace.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "formats/json_output.hpp"
#include "formats/number.hpp"

namespace lockstep {
namespace {

constexpr Value last_frame_number = Value{1} << 53;

/// Whether printing `number` with as many digits as `decimal` has would give it.
bool is_printed_as(float number, std::string_view decimal) {
    const std::string_view digits = decimal.substr(0, decimal.find('e'));
    const std::size_t first = digits.find_first_of("123456789");
    const std::optional<double> exact = parse_all<double>(decimal);
    if (first == std::string_view::npos || !exact) {
        return true;
    }
    const std::string_view significant = digits.substr(first, digits.find_last_of("123456789") + 1 - first);
    const auto count =
        std::min<std::ptrdiff_t>(std::ranges::count_if(significant, [](char digit) { return digit != '.'; }),
                                 std::numeric_limits<double>::digits10);
    const double last_place = std::pow(10.0, std::floor(std::log10(std::abs(*exact))) + 1 - static_cast<double>(count));
    // A little over a half, since printers round a tie either way.
    return std::abs(*exact - number) <= 0.6 * last_place;
}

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

std::vector<SeenColumn> LoggedTrace::seen() const {
    std::vector<SeenColumn> columns;
    for (const std::string& name : names()) {
        columns.push_back(seen_column(table_, std::ranges::find(offered_, name, &Source::name)->place));
        columns.back().name = name;
    }
    return columns;
}

bool LoggedTrace::shows_usual_bits(std::string_view name, const Field& field) const {
    const std::size_t place = source_of(name).place;
    return std::ranges::any_of(table_.sample(), [&](const std::vector<std::string>& row) {
        const std::string& cell = row[place];
        const auto number = numbers_.try_read(cell, &field, looks_like_bare_hex(cell) ? Radix::hex : Radix::decimal);
        return number && (number->value & field.initial) == field.initial &&
               (number->value & field.modelled_bits.value_or(0)) != 0;
    });
}

void LoggedTrace::select(std::string_view name, const Reading& reading) {
    selected_.push_back(source_of(name));
    selected_.back().reading = reading;
    if (!reading.may_be_text) {
        numbers_.learn_marks(selected_.back().place);
    }
}

void LoggedTrace::select_frame() {
    frame_place_ = source_of(frame_column).place;
}

std::vector<std::string> LoggedTrace::unselected() const {
    std::vector<std::string> names;
    for (std::size_t place = 0; place < header().size(); ++place) {
        if (place != frame_place_ && std::ranges::count(selected_, place, &Source::place) == 0) {
            names.push_back(table_.label(place));
        }
    }
    return names;
}

std::vector<std::string> LoggedTrace::left_out() const {
    std::vector<std::string> names = unmodelled_.names();
    std::ranges::copy(table_.late_columns(), std::back_inserter(names));
    return names;
}

bool LoggedTrace::looks_hex() const {
    return std::ranges::any_of(table_.sample(), [&](const std::vector<std::string>& row) {
        return (frame_place_ && looks_like_bare_hex(row[*frame_place_])) ||
               std::ranges::any_of(selected_, [&](const Source& source) {
                   return !source.reading.may_be_text && looks_like_bare_hex(row[source.place]);
               });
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

Number LoggedTrace::read(Source& source) {
    const std::string& cell = cells_[source.place];
    const std::string& column = header()[source.place];
    const Field* field = source.reading.field;
    if (source.reading.may_be_text && !source.bit) {
        const std::optional<Number> number = numbers_.try_read(cell, nullptr, radix_);
        return number ? *number : Number{.other = json_line(cell)};
    }
    Number number = numbers_.read(cell, column, source.bit ? nullptr : field, radix_);
    if (source.bit) {
        if (!number.other.empty()) {
            table_.fail(fmt::format("{}: expected a whole number to take a bit of, found {}", column, in_quotes(cell)));
        }
        const Value bit = (number.value >> *source.bit) & 1;
        return numbers_.read(bit != 0 ? "1" : "0", column, field, Radix::decimal);
    }
    if (is_original_ && number.other == not_a_number) {
        table_.fail(
            fmt::format("{}: {} does not say which NaN; log its bits, as in 0x7FC00000", column, in_quotes(cell)));
    }
    if (field == nullptr || !number.other.empty()) {
        return number;
    }
    if (source.reading.keeps_digits && radix_ != Radix::hex && !marked_hex(cell, nullptr)) {
        const Number exact = numbers_.try_read(cell, nullptr, radix_).value_or(Number{});
        const std::string decimal = exact.other.empty() ? fmt::to_string(exact.value) : exact.other;
        return is_printed_as(to_float(number.value), decimal) ? number : Number{.other = decimal};
    }
    const Value value = with_own_sign(*field, number.value);
    source.other_sign = source.other_sign || value != number.value;
    return {source.reading.keeps_bits ? value : unmodelled_.drop(*field, value)};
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
    for (Source& source : selected_) {
        row_.push_back(read(source));
    }
    return true;
}

}  // namespace lockstep
