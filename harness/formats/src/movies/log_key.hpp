// The key of a .bk2's input log, which says what the cells of its rows mean.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/movies/controller.hpp"

namespace lockstep::movies::bk2 {

struct Frame {
    Pad pad;  ///< Of the first player.
    bool has_input = false;
    bool others_play = false;
    bool resets = false;
};

/// Whatever does not fit throws Error, with the cause alone.
class LogKey {
public:
    /// `LogKey:#Power|Reset|#P1 Up|...`, or Gym Retro's bare `P1 Z|P1 X|...`.
    LogKey(std::string_view line, Console console);

    std::size_t players() const { return players_; }
    /// The buttons that the first player has columns for.
    std::uint16_t buttons() const;

    Frame read(std::string_view row);

    /// Nothing is pressed in it.
    std::string blank_row() const;
    /// The row with the first player's stick, and the buttons in `mask`, taken from `pad`, and with no reset.
    std::string rewrite(std::string_view row, const Pad& pad, std::uint16_t mask);

private:
    enum class Use { ignored, reset, other_player, unknown_control, button, x, y, up, down, left, right };

    struct Column {
        std::size_t groups_opened = 0;
        bool is_axis = false;
        Use use = Use::ignored;
        const Button* button = nullptr;
        std::string_view cell;  ///< In the latest row.
    };

    static Column column_of_first_player(std::string_view control, Console console);
    void split(std::string_view row);
    static std::optional<std::string> new_cell(const Column& column, const Pad& pad, std::uint16_t mask);

    std::vector<Column> columns_;
    std::size_t players_ = 0;
};

}  // namespace lockstep::movies::bk2
