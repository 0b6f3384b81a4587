// Each format's reader and writer, and what they share. `name` is the file's, for errors.
#pragma once

#include "formats/movies/movie.hpp"

namespace lockstep::movies {

namespace m64 {
inline constexpr std::string_view magic = "M64\x1A";
Movie read(const std::string& name, std::string_view contents);
std::string blank(const Game& game, const Hardware& hardware);
std::string spliced(const std::string& name, std::string_view contents, const Splice& splice);
}  // namespace m64

namespace bk2 {
/// Whether it is an archive with a movie's members, and not one of something else.
bool is_movie(const std::string& name, std::string_view contents);
Movie read(const std::string& name, std::string_view contents);
std::string blank(const Game& game);
std::string spliced(const std::string& name, std::string_view contents, const Splice& splice);
}  // namespace bk2

namespace gmv {
inline constexpr std::string_view magic = "Gens Movie";
Movie read(const std::string& name, std::string_view contents);
}  // namespace gmv

namespace rzx {
Movie read(const std::string& name, std::string_view contents);
}  // namespace rzx

inline constexpr const char* ends_within_a_frame = "the movie ends in part of a frame, which is left out";

/// Adds the fact, and a warning for a savestate.
void note_origin(Movie& movie, bool from_savestate, bool with_saved_game);

/// Adds the first controller's next frame.
void add_frame(Movie& movie, const Pad& pad, bool has_input);

void require_header(const std::string& name, std::string_view contents, std::size_t size);
void require_within_limit(const std::string& name, std::size_t frames);

std::uint32_t little_endian(std::string_view bytes);

/// Text up to any terminator, as one line of UTF-8.
std::string line_of(std::string_view bytes);

}  // namespace lockstep::movies
