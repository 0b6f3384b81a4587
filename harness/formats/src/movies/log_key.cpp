#include "log_key.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "model/error.hpp"

namespace lockstep::movies::bk2 {
namespace {

constexpr std::string_view prefix = "LogKey:";
constexpr std::string_view digits = "0123456789";
constexpr std::string_view released = ".";
constexpr std::size_t most_columns = 4096;

/// `P1 ` of `P1 Up`; empty for a control of the console itself.
std::string_view player_of(std::string_view name) {
    const std::size_t end = name.find_first_not_of(digits, 1);
    return name.starts_with('P') && end > 1 && end < name.size() && name[end] == ' ' ? name.substr(0, end + 1) : "";
}

/// The length of the `  -12,` that the text begins with, or 0.
std::size_t axis_length(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" +-");
    const std::size_t end = text.find_first_not_of(digits, first);
    return end > first && end < text.size() && text[end] == ',' ? end + 1 : 0;
}

/// A few consoles mark buttons with letters of several bytes.
std::size_t letter_length(std::string_view text) {
    const auto continues = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; };
    return static_cast<std::size_t>(std::find_if_not(text.begin() + 1, text.end(), continues) - text.begin());
}

std::int8_t stick_of(std::string_view cell) {
    const std::string_view number = cell.substr(std::min(cell.find_first_not_of(" +"), cell.size()));
    std::int8_t value = 0;
    const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
    if (error != std::errc() || end != &number.back()) {
        throw Error("expected a stick's axis from -128 to 127 and a comma, found " + in_quotes(cell));
    }
    return value;
}

std::string axis_cell(int value) {
    return fmt::format("{:5},", value);
}

/// Gym Retro marks no groups, and leaves out the first.
std::string in_bizhawk_form(std::string_view key) {
    if (key.starts_with(prefix)) {
        return std::string(key.substr(prefix.size()));
    }
    std::string marked = "#Reset|Power|";
    for (std::string_view player; !key.empty();) {
        const std::string_view name = key.substr(0, std::min(key.find('|'), key.size() - 1) + 1);
        marked += std::exchange(player, player_of(name)) != player_of(name) ? "#" : "";
        marked += name;
        key.remove_prefix(name.size());
    }
    return marked;
}

}  // namespace

LogKey::Column LogKey::column_of_first_player(std::string_view control, Console console) {
    static constexpr std::array<std::pair<std::string_view, Use>, 6> stick{{{"X Axis", Use::x},
                                                                            {"Y Axis", Use::y},
                                                                            {"A Up", Use::up},
                                                                            {"A Down", Use::down},
                                                                            {"A Left", Use::left},
                                                                            {"A Right", Use::right}}};
    for (const Button& button : buttons_of(console)) {
        if (button.bizhawk_name == control) {
            return {.use = Use::button, .button = &button};
        }
    }
    for (const auto& [name, use] : stick) {
        if (console == Console::nintendo_64 && name == control) {
            return {.use = use};
        }
    }
    return {.use = Use::unknown_control};
}

LogKey::LogKey(std::string_view line, Console console) {
    if (static_cast<std::size_t>(std::ranges::count(line, '|')) > most_columns) {
        throw Error(fmt::format("the key has more than the limit of {} columns", most_columns));
    }
    const std::string text = in_bizhawk_form(line);
    // A handheld's buttons belong to no player.
    const bool has_players = text.find("P1 ") != std::string::npos || text.find("P2 ") != std::string::npos;
    std::set<std::string_view> players;
    std::string_view first_player;
    for (std::string_view key = text; key.find_first_not_of("#| ") != std::string_view::npos;) {
        const std::size_t groups = key.find_first_not_of('#');
        const std::string_view name = key.substr(groups, key.find('|') - groups);
        key.remove_prefix(std::min(groups + name.size() + 1, key.size()));
        if (name.empty()) {
            continue;
        }
        const std::string_view player = player_of(name);
        if (!player.empty() && players.insert(player).second && first_player.empty()) {
            first_player = player;
        }
        Column column;
        if (name == "Power" || name == "Reset") {
            column.use = Use::reset;
        } else if (player.empty()) {
            column.use = has_players ? Use::ignored : Use::unknown_control;
        } else if (player == first_player) {
            column = column_of_first_player(name.substr(player.size()), console);
        } else {
            column.use = Use::other_player;
        }
        column.groups_opened = groups;
        column.is_axis = name.ends_with(" Axis");
        columns_.push_back(column);
    }
    players_ = std::max<std::size_t>(players.size(), 1);
}

std::uint16_t LogKey::buttons() const {
    std::uint16_t bits = 0;
    for (const Column& column : columns_) {
        if (column.button != nullptr) {
            bits |= column.button->bit;
        }
    }
    return bits;
}

/// As in BizHawk, the bars mean nothing. Only the core knows which columns are axes, so here their form tells.
void LogKey::split(std::string_view row) {
    const auto skip_bars = [&row] {
        while (row.starts_with('|')) {
            row.remove_prefix(1);
        }
    };
    for (Column& column : columns_) {
        skip_bars();
        if (row.empty()) {
            throw Error(fmt::format("the row has fewer cells than the key's {}", columns_.size()));
        }
        const std::size_t axis = row[0] == '.' ? 0 : axis_length(row);
        column.is_axis = axis != 0;
        column.cell = row.substr(0, column.is_axis ? axis : letter_length(row));
        row.remove_prefix(column.cell.size());
        if (column.is_axis && column.use == Use::button) {
            throw Error(fmt::format("expected one letter for {}, found {}", column.button->bizhawk_name,
                                    in_quotes(column.cell)));
        }
    }
    if (row.find_first_not_of("| \t") != std::string_view::npos) {
        throw Error(fmt::format("the row has more cells than the key's {}", columns_.size()));
    }
}

Frame LogKey::read(std::string_view row) {
    split(row);
    Frame frame;
    // These buttons override their axis, and left and up win.
    std::optional<std::int8_t> forced_x;
    std::optional<std::int8_t> forced_y;
    for (const Column& column : columns_) {
        if (column.use == Use::x || column.use == Use::y) {
            (column.use == Use::x ? frame.pad.x : frame.pad.y) = stick_of(column.cell);
        } else if (column.is_axis) {
            // Where the axes of other devices rest is unknown, but another player's stick rests at 0.
            frame.others_play = frame.others_play || (column.use == Use::other_player &&
                                                      column.cell.find_first_of("123456789") != std::string_view::npos);
        } else if (column.cell != released) {
            switch (column.use) {
                case Use::reset: frame.resets = true; break;
                case Use::other_player: frame.others_play = true; break;
                case Use::unknown_control: frame.has_input = true; break;
                case Use::button: frame.pad.buttons |= column.button->bit; break;
                case Use::left: forced_x = INT8_MIN; break;
                case Use::right: forced_x = forced_x.value_or(INT8_MAX); break;
                case Use::up: forced_y = INT8_MAX; break;
                case Use::down: forced_y = forced_y.value_or(INT8_MIN); break;
                default: break;
            }
        }
    }
    frame.pad.x = forced_x.value_or(frame.pad.x);
    frame.pad.y = forced_y.value_or(frame.pad.y);
    frame.has_input = frame.has_input || frame.pad != Pad{};
    return frame;
}

std::string LogKey::blank_row() const {
    std::string row;
    for (const Column& column : columns_) {
        row.append(row.empty() ? std::max<std::size_t>(column.groups_opened, 1) : column.groups_opened, '|');
        row += column.is_axis ? axis_cell(0) : std::string(released);
    }
    return row + '|';
}

std::optional<std::string> LogKey::new_cell(const Column& column, const Pad& pad, std::uint16_t mask) {
    switch (column.use) {
        case Use::x: return axis_cell(pad.x);
        case Use::y: return axis_cell(pad.y);
        case Use::reset:
        case Use::up:
        case Use::down:
        case Use::left:
        case Use::right: return std::string(released);
        case Use::button:
            if ((column.button->bit & mask) != 0) {
                return std::string(1, (column.button->bit & pad.buttons) != 0 ? column.button->bizhawk_letter : '.');
            }
            return std::nullopt;
        default: return std::nullopt;
    }
}

std::string LogKey::rewrite(std::string_view row, const Pad& pad, std::uint16_t mask) {
    split(row);
    std::string written;
    const char* kept = row.data();
    for (const Column& column : columns_) {
        if (const auto cell = new_cell(column, pad, mask)) {
            written.append(kept, column.cell.data()).append(*cell);
            kept = column.cell.data() + column.cell.size();
        }
    }
    written.append(kept, row.data() + row.size());
    const Pad read_back = read(written).pad;
    if (Pad{static_cast<std::uint16_t>(read_back.buttons & mask), read_back.x, read_back.y} != pad) {
        throw Error("the key lacks a column for a button or an axis that the scenario uses");
    }
    return written;
}

}  // namespace lockstep::movies::bk2
