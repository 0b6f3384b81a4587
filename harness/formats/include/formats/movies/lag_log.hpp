// Which of a movie's frames lagged, by an emulator's log.
#pragma once

#include <string>
#include <vector>

namespace lockstep::movies {

/// For each of the first `length` frames. `given` is as --lag has it. Throws Error, naming the log, if it lacks one.
std::vector<bool> lag_of_frames(const std::string& given, std::size_t length);

}  // namespace lockstep::movies
