// Emulators' movies: Mupen's .m64, BizHawk's .bk2, Gens's .gmv and the Spectrum's .rzx. Frames count from 0.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/movies/controller.hpp"

namespace lockstep::movies {

namespace rzx {
struct Recording;
}

enum class Format { m64, bk2, gmv, rzx };

/// `.m64`
std::string_view extension_of(Format format);
/// By the extension alone, in any case.
std::optional<Format> format_named_by(const std::filesystem::path& file);

/// Among a movie's warnings. It does not hold for a command that reads the savestate.
inline constexpr std::string_view savestate_warning = "the movie starts from a savestate, and not from power-on";

struct Movie {
    Format format;
    Console console = Console::other;
    std::string platform;  ///< The console, in words.
    std::string title;     ///< Of the game; empty if it does not say.
    std::optional<Release> release;
    /// The first controller, frame by frame. All are at rest for Console::other.
    std::vector<Pad> pads;
    std::optional<std::size_t> first_input_frame;  ///< Of the first controller.
    bool others_play = false;                      ///< Another controller has input.
    bool from_savestate = false;
    bool wii_vc_rounding = false;  ///< It was made with Mupen's imitation of the Wii Virtual Console.
    std::vector<std::size_t> resets;
    std::vector<Fact> facts;
    std::vector<std::string> warnings;
    std::shared_ptr<const rzx::Recording> recording;  ///< What a .rzx has in place of pads.

    /// Its frames are the screen's, and not the times that the game read the controller.
    bool has_lag() const { return format != Format::m64; }
    /// Whether its title is the game's, but for spelling and a dump's tags.
    bool is_of(const Game& game) const;
    /// From one of the game's frames to the next, when it does not lag.
    std::size_t frames_a_step(const Game& game) const { return has_lag() ? game.controller->video_frames : 1; }
    /// Its own, and that it is of another game or release. Throws Error, naming the file, if it is of another console.
    std::vector<std::string> warnings_for(const Game& game, const std::string& name, const World& world = {}) const;

    /// `start on 2 frames (117, 120); c_up on 1 frame (300)`, for the buttons outside `mask`. Empty if none is pressed.
    std::string other_buttons(std::span<const std::size_t> frames, std::uint16_t mask) const;
    /// `1 frame (300)`, for the resets from `first` to `last`. Empty if there is none.
    std::string resets_within(std::size_t first, std::size_t last) const;
};

/// By content, which may be packed; nothing if that is no movie. Throws Error, naming the file, if it is a damaged one
/// or past the limits.
std::optional<Movie> read_movie(const std::string& name, std::string_view contents);

/// What to write over a stretch of a movie's first controller: the stick, and those buttons that are in `mask`.
struct Splice {
    std::size_t at = 0;  ///< At most the movie's length.
    std::span<const Pad> pads;
    std::uint16_t mask = 0;
};

/// A movie of no frames, to splice into. The format is m64 or bk2, and can hold the game's console.
std::string blank_movie(Format format, const Game& game, const World& world = {});

/// `contents` are those of a .m64 or .bk2 that read_movie accepts. Resets within the stretch go; all else stays, and
/// the movie grows if it must.
std::string spliced(const std::string& name, std::string_view contents, const Splice& splice);

}  // namespace lockstep::movies
