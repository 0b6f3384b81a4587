// What `inspect`, `import` and `export` say of movies.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "commands.hpp"
#include "formats/movies/movie.hpp"

namespace lockstep::cli {

/// Throws Error if the game has no movies or, given `camera_yaw`, no camera.
const Controller& controller_of(const Game& game, const std::string& camera_yaw);

/// Throws Error if the movie is of another console, and warns if it is of another game or release.
void check_fit(const std::string& name, const movies::Movie& movie, const Game& game, const Context& context);

/// `a, b`
std::string button_names(movies::Console console, unsigned bits);

/// `start on 2 frames (117, 120); c_up on 1 frame (300)`, for the buttons outside `mask`. Empty if none is pressed.
std::string other_buttons(const movies::Movie& movie, std::span<const std::size_t> frames, std::uint16_t mask);

/// `1 frame (300)`, for the resets from `first` to `last`. Empty if there is none.
std::string resets_within(const movies::Movie& movie, std::size_t first, std::size_t last);

}  // namespace lockstep::cli
