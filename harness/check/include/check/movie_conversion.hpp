// `import` and `export` with the whole game at hand, so that the user need log and type nothing.
#pragma once

#include "check/movie_playback.hpp"
#include "formats/movies/convert.hpp"

namespace lockstep {

/// A scenario of those frames, with its world, its scenes and the real trace.
Conversion import_real_play(MoviePlayback& movie, Range frames, const std::filesystem::path& output);

/// Splices under the real camera. It then plays the new movie, and the notes say how far that follows the scenario.
Conversion export_to_real_play(const movies::ExportOptions& options, std::span<const Game> games,
                               const SideChoice& original, const MovieOptions& movie_options);

}  // namespace lockstep
