// Which of a movie's frames lagged, by an emulator's log. Row n + 1 of a log tells of frame n.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep::movies {

/// For each of the first `length` frames. `given` is as --lag has it. Throws Error, naming the log, if it lacks one.
std::vector<bool> lag_of_frames(const std::string& given, std::size_t length);

struct LoggedFrame {
    bool lag;                    ///< The game did not read the pad.
    std::uint32_t vblank_count;  ///< The game's own count of vertical interrupts, at the frame's end.
};

/// All of a log that also has the column `vblank_count`. Throws Error, naming the place.
std::vector<LoggedFrame> read_lag_log(const std::string& given);

}  // namespace lockstep::movies
