// What a movie cannot give, from the command line or from a CSV log of the game's state.
// Row n of a log is what the emulator shows once n frames have been played: the state that frame n starts from.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/game.hpp"

namespace lockstep::movies {

/// Which row of a log goes with a frame of the movie. Rows are known by `frame`, or else counted from 0.
struct Alignment {
    std::size_t first_frame = 0;
    std::optional<std::size_t> row;  ///< That of the first frame, if it has another number.
};

/// The log that a --start names, or that a --camera-yaw or --lag names as FILE or FILE:COLUMN. Empty if it is values.
std::string log_of_start(const std::string& given);
std::string log_of_column(const std::string& given);

struct GivenStart {
    Values state;
    std::vector<std::string> defaulted;  ///< The fields, other than hidden ones, that were not given.
    std::vector<std::string> unused;     ///< The log's columns that are no field, and the bits outside the model.
};

/// Each of `given` is FIELD=VALUE,... or a log, and the pairs win. What they leave out comes from `saved`,
/// a savestate's, if there is one. Without it, `held` is for a start that does not give it.
GivenStart gather_start(const Game& game, const World& world, std::span<const std::string> given,
                        const Alignment& alignment, std::uint16_t held, const std::optional<Values>& saved);

/// One for each of `frames`, which rise. `given` is a number or a column.
std::vector<std::int16_t> camera_yaws(const std::string& given, const Alignment& alignment,
                                      std::span<const std::size_t> frames);

struct Polls {
    std::vector<std::size_t> frames;
    std::optional<std::size_t> before;  ///< The last frame before them that did not lag, if the log shows it.
};

/// Those of `frames` that did not lag, by a column that is true in the row after each one that did.
Polls without_lag(const std::string& given, const Alignment& alignment, std::span<const std::size_t> frames);

}  // namespace lockstep::movies
