#pragma once

#include "commands.hpp"
#include "formats/movies/movie.hpp"

namespace lockstep::cli {

/// Writes a scenario with the movie's inputs, and says what it had to assume.
void import_movie(const movies::Movie& movie, const ImportCommand& command, const Context& context);

}  // namespace lockstep::cli
