#include "formats/movies/lag_log.hpp"

#include <numeric>

#include "state_log.hpp"

namespace lockstep::movies {

std::vector<bool> lag_of_frames(const std::string& given, std::size_t length) {
    std::vector<std::size_t> frames(length);
    std::iota(frames.begin(), frames.end(), 0);
    std::vector<bool> lagged(length, true);
    for (const std::size_t frame : without_lag(given, {}, frames).frames) {
        lagged[frame] = false;
    }
    return lagged;
}

}  // namespace lockstep::movies
