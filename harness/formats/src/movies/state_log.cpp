#include "state_log.hpp"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "formats/cell.hpp"
#include "formats/json_output.hpp"
#include "formats/logged_value.hpp"
#include "formats/movies/lag_log.hpp"
#include "formats/number.hpp"
#include "formats/state_json.hpp"
#include "model/scenario.hpp"

namespace lockstep::movies {
namespace {

/// Emulators log a word, such as an angle, with a sign or without.
constexpr Range any_word = either_sign(Type::i16);

bool exists(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

std::optional<Value> parse_whole(std::string_view text, const Field& field) {
    if (const auto bits = parse_hex(text, field)) {
        return bits;
    }
    return looks_like_bare_hex(text) ? std::nullopt : parse_integer(text.substr(text.starts_with('+') ? 1 : 0));
}

Field camera_yaw() {
    return {.name = "camera_yaw", .type = Type::i16, .angle = true};
}

class Log {
public:
    explicit Log(const std::string& path) : table_(path), numbers_(table_) {}

    const CsvReader& table() const { return table_; }

    /// Of a column that will be read.
    std::optional<std::size_t> find(std::string_view name) {
        const auto column = table_.find(name);
        if (column) {
            numbers_.learn_marks(*column);
        }
        return column;
    }

    bool next() { return table_.next(cells_); }

    /// Of the latest row.
    Value value(std::size_t column, const Field& field, Range range) const {
        const std::string& name = table_.header()[column];
        const Number number = numbers_.read(cells_[column], name, &field, Radix::unstated);
        if (!number.other.empty() || !range.contains(number.value)) {
            table_.fail(fmt::format("{}: expected {}{}, found {}", name, expected_of(&field),
                                    field.type == Type::f32 ? "" : fmt::format(" from {} to {}", range.low, range.high),
                                    in_quotes(cells_[column])));
        }
        return number.value;
    }

    /// Calls `on_row` at the row of each of `frames`, which rise. The whole file is read, since a log that was written
    /// across a loaded savestate has some frames twice. `on_earlier` gets the frame of each row before them.
    void visit(const Alignment& alignment, std::span<const std::size_t> frames, const std::function<void()>& on_row,
               const std::function<void(Value)>& on_earlier = {}) {
        const auto frame_cell = find(frame_column);
        // Unnumbered rows could begin with the movie or with the stretch. Only their count can tell.
        const bool by_count = !frame_cell && !alignment.row && alignment.first_frame != 0;
        const Value shift = static_cast<Value>(alignment.row.value_or(by_count ? 0 : alignment.first_frame)) -
                            static_cast<Value>(alignment.first_frame);
        const auto row_of = [shift](std::size_t frame) { return static_cast<Value>(frame) + shift; };
        std::optional<Range> seen;
        auto wanted = frames.begin();
        for (Value index = 0; table_.next(cells_); ++index) {
            const Value row = frame_cell ? value(*frame_cell, {.type = Type::u32}, range_of(Type::u32)) : index;
            if (seen && row <= seen->high) {
                table_.fail(fmt::format("frame {} comes after frame {}, but frames must rise", row, seen->high));
            }
            seen = {seen ? seen->low : row, row};
            if (wanted != frames.end() && row == row_of(*wanted)) {
                on_row();
                ++wanted;
            } else if (on_earlier && wanted == frames.begin()) {
                on_earlier(row - shift);
            }
        }
        if (!seen) {
            table_.fail("no rows follow the header");
        }
        if (by_count && !frames.empty() && seen->high != row_of(frames.back())) {
            throw Error(fmt::format("{}: it has no column \"frame\", so say with --row which row, from 0, is frame {}",
                                    table_.name(), alignment.first_frame));
        }
        if (wanted != frames.end()) {
            throw Error(fmt::format("{}: it has no row {}; its rows run from {} to {}. --row says which is frame {}",
                                    table_.name(), row_of(*wanted), seen->low, seen->high, alignment.first_frame));
        }
    }

private:
    CsvReader table_;
    CellReader numbers_;
    std::vector<std::string> cells_;
};

/// `given` is FILE, whose column then has the field's name, or FILE:COLUMN.
std::size_t find_column(Log& log, const std::string& given, const Field& field) {
    const std::string path = log_of_column(given);
    const std::string name = path == given ? field.name : column_name(given.substr(path.size() + 1));
    const auto column = log.find(name);
    if (!column) {
        throw Error(fmt::format("{}: it has no column {}; FILE:COLUMN names one of those that it has: {}", path,
                                in_quotes(name), fmt::join(log.table().header(), ", ")));
    }
    return *column;
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// What is no number goes on as text, which may be a name, and otherwise gets the scenario reader's complaint.
Json member_of(std::string_view text, const Field& field, UnmodelledBits& unmodelled) {
    if (field.type == Type::f32) {
        const auto number = parse_float(text.substr(text.starts_with('+') ? 1 : 0));
        return number ? json_of(field.type, from_float(*number)) : Json(text);
    }
    if (text == "true" || text == "false") {
        return text == "true";
    }
    const auto number = parse_whole(text, field);
    if (!number && looks_like_bare_hex(text)) {
        throw Error(
            fmt::format("--start: {}: {} looks like bare hex; write hex with 0x, and decimals without leading "
                        "zeros",
                        field.name, in_quotes(text)));
    }
    return number ? Json(unmodelled.drop(field, *number)) : Json(text);
}

void add_pairs(std::string_view pairs, const Fields& fields, Json& members, UnmodelledBits& unmodelled) {
    while (!trimmed(pairs).empty()) {
        const std::string_view pair = pairs.substr(0, pairs.find(','));
        pairs.remove_prefix(std::min(pair.size() + 1, pairs.size()));
        const std::size_t sign = pair.find('=');
        if (sign == std::string_view::npos) {
            throw Error("--start: expected FIELD=VALUE, as in x=80,y=944; found " + in_quotes(pair));
        }
        const std::string_view name = trimmed(pair.substr(0, sign));
        const Field* field = fields.find(column_name(name));
        if (field == nullptr) {
            throw Error("--start: " + unknown_name("field", name, names_of(fields)));
        }
        if (!members.emplace(field->name, member_of(trimmed(pair.substr(sign + 1)), *field, unmodelled)).second) {
            throw Error(fmt::format("--start: {} is given twice", field->name));
        }
    }
}

/// Returns the columns that are no field.
std::vector<std::string> add_row(const std::string& path, const Fields& fields, const Alignment& alignment,
                                 Json& members, UnmodelledBits& unmodelled) {
    Log log(path);
    std::vector<std::string> unused = log.table().header();
    std::vector<std::pair<const Field*, std::size_t>> columns;
    for (const Field& field : fields) {
        if (const auto column = field.count == 1 ? log.find(field.name) : std::nullopt) {
            columns.emplace_back(&field, *column);
            unused[*column].clear();
        }
    }
    if (columns.empty()) {
        throw Error(fmt::format("{}: no column is a field, so it gives no start. The fields are {}", path,
                                fmt::join(names_of(fields), ", ")));
    }
    log.visit(alignment, std::span(&alignment.first_frame, 1), [&] {
        for (const auto& [field, column] : columns) {
            if (!members.contains(field->name)) {
                const bool any_sign = field->modelled_bits || (field->type == Type::i16 && !field->range);
                const Value value =
                    log.value(column, *field, any_sign ? either_sign(field->type) : accepted_range(*field));
                members[field->name] = json_of(field->type, unmodelled.drop(*field, wrap_to(field->type, value)));
            }
        }
    });
    std::ranges::copy(log.table().late_columns(), std::back_inserter(unused));
    std::erase_if(unused, [](const std::string& name) { return name.empty() || name == frame_column; });
    return unused;
}

}  // namespace

std::string log_of_start(const std::string& given) {
    return given.find('=') == std::string::npos || exists(given) ? given : "";
}

std::string log_of_column(const std::string& given) {
    if (parse_whole(given, camera_yaw())) {
        return "";
    }
    return exists(given) ? given : given.substr(0, given.rfind(':'));
}

GivenStart gather_start(const Game& game, const World& world, std::span<const std::string> given,
                        const Alignment& alignment, std::uint16_t held, const std::optional<Values>& saved) {
    Json members = Json::object();
    UnmodelledBits unmodelled;
    std::string log;
    for (const std::string& one : given) {
        if (log_of_start(one).empty()) {
            add_pairs(one, game.fields, members, unmodelled);
        } else if (!exists(one)) {
            throw Error("--start: expected FIELD=VALUE or a CSV file, and there is no file " + in_quotes(one));
        } else if (!std::exchange(log, one).empty() || saved) {
            throw Error("--start: only one file can give the start");
        }
    }
    GivenStart start;
    if (!log.empty()) {
        start.unused = add_row(log, game.fields, alignment, members, unmodelled);
    }
    std::ranges::copy(unmodelled.names(), std::back_inserter(start.unused));
    for (const Field& field : game.fields) {
        if (saved && field.role != Role::derived) {
            members.emplace(field.name, json_of(field.type, (*saved)[field.slot]));
        }
    }
    members.emplace("held", held);
    for (const Field& field : game.fields) {
        if (field.role == Role::column && !members.contains(field.name)) {
            start.defaulted.push_back(field.name);
        }
    }
    const JsonDocument document(json_line({{"start", members}}), "--start");
    start.state = read_start(game, world, document.root(), "start");
    return start;
}

std::vector<std::int16_t> camera_yaws(const std::string& given, const Alignment& alignment,
                                      std::span<const std::size_t> frames) {
    if (const auto fixed = parse_whole(given, camera_yaw()); fixed && any_word.contains(*fixed)) {
        std::vector<std::int16_t> yaws(frames.size(), static_cast<std::int16_t>(*fixed));
        return yaws;
    }
    if (!exists(log_of_column(given))) {
        throw Error(
            fmt::format("--camera-yaw: expected a whole number from {} to {}, with 65536 to the turn, or a CSV "
                        "file that exists; found {}",
                        any_word.low, any_word.high, in_quotes(given)));
    }
    const Field yaw = camera_yaw();
    Log log(log_of_column(given));
    const std::size_t column = find_column(log, given, yaw);
    std::vector<std::int16_t> yaws;
    log.visit(alignment, frames, [&] { yaws.push_back(static_cast<std::int16_t>(log.value(column, yaw, any_word))); });
    return yaws;
}

Polls without_lag(const std::string& given, const Alignment& alignment, std::span<const std::size_t> frames) {
    if (!exists(log_of_column(given))) {
        throw Error("--lag: expected a CSV file that exists, found " + in_quotes(given));
    }
    std::vector<std::size_t> after(frames.size());
    std::ranges::transform(frames, after.begin(), [](std::size_t frame) { return frame + 1; });
    const Field lag{.name = "lag"};
    Log log(log_of_column(given));
    const std::size_t column = find_column(log, given, lag);
    const auto was_polled = [&] { return log.value(column, lag, {0, 1}) == 0; };
    Polls polls;
    auto frame = frames.begin();
    Value next_known = 0;
    const auto on_row = [&] {
        if (was_polled()) {
            polls.frames.push_back(*frame);
        }
        ++frame;
    };
    log.visit(alignment, after, on_row, [&](Value row) {
        if (std::exchange(next_known, row) != row - 1) {
            polls.before.reset();
        }
        if (row > 0 && was_polled()) {
            polls.before = row - 1;
        }
    });
    if (next_known != static_cast<Value>(alignment.first_frame)) {
        polls.before.reset();
    }
    return polls;
}

std::vector<LoggedFrame> read_lag_log(const std::string& given) {
    if (!exists(log_of_column(given))) {
        throw Error("--lag: expected a CSV file that exists, found " + in_quotes(given));
    }
    const Field lag{.name = "lag"};
    const Field whole{.type = Type::u32};
    Log log(log_of_column(given));
    const std::size_t lag_column = find_column(log, given, lag);
    const auto count_column = log.find("vblank_count");
    if (!count_column) {
        throw Error(fmt::format("{}: it has no column \"vblank_count\", which the whole game needs; its columns are {}",
                                log.table().name(), fmt::join(log.table().header(), ", ")));
    }
    const auto numbered = log.find(frame_column);
    std::vector<LoggedFrame> frames;
    for (Value expected = 0; log.next(); ++expected) {
        const Value row = numbered ? log.value(*numbered, whole, range_of(Type::u32)) : expected;
        if (expected == 0 && row == 1) {  // Row 0 follows no frame, so it may be left out.
            expected = 1;
        }
        if (row != expected) {
            log.table().fail(fmt::format("expected frame {}, found {}; the log needs every frame from power-on, once",
                                         expected, row));
        }
        if (frames.size() == most_frames) {
            log.table().fail(fmt::format("this goes past the limit of {} frames", most_frames));
        }
        if (row != 0) {
            frames.push_back({log.value(lag_column, lag, {0, 1}) != 0,
                              static_cast<std::uint32_t>(log.value(*count_column, whole, either_sign(Type::u32)))});
        }
    }
    return frames;
}

}  // namespace lockstep::movies
