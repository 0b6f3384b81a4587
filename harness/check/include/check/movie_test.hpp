// `lockstep test MOVIE`: a side, restarted from the real state on each frame on which the whole game updates the
// player.
#pragma once

#include "check/movie_playback.hpp"
#include "check/replay.hpp"

namespace lockstep {

/// How the frames of a level, or of a whole test, came out.
struct FrameCounts {
    std::size_t exact = 0;
    std::size_t differing = 0;
    std::map<std::string, std::size_t, std::less<>> outside;  ///< By cause.

    std::size_t frames() const;
    std::size_t all_outside() const { return frames() - exact - differing; }
};

/// What became of each frame of one movie, in a few bytes a frame.
struct Timeline {
    static constexpr std::uint8_t not_updated = 0;
    static constexpr std::uint8_t exact = 1;
    static constexpr std::uint8_t differing = 2;
    static constexpr std::uint8_t first_cause = 3;  ///< And on from here, by MovieTest::causes.

    struct Frame {
        std::uint16_t level = 0;  ///< Index into MovieTest::levels, if the player was updated.
        std::uint8_t verdict = not_updated;
    };

    std::string movie;
    std::size_t first_frame = 0;
    std::vector<Frame> frames;
};

struct MovieTest {
    /// The cause of a frame that the side would not play.
    static constexpr std::string_view skipped = "skipped";
    /// That of a frame that needs a feature which the side does not have.
    static constexpr std::string_view lacking = "not_ported";

    std::string original;  ///< Its title.
    /// Each movie is a case. A difference's frame is the movie's, which leads from that row to the next.
    TestRun run;
    /// For each of the run's first groups, its example as a scenario of one frame.
    std::vector<Scenario> examples;

    std::size_t close = 0;  ///< Of the frames counted as exact, those that needed a tolerance or a deviation.

    std::vector<Timeline> timelines;
    std::vector<std::string> levels;  ///< In the order of their first visits.
    std::vector<std::string> causes;
    std::vector<std::string> warnings;

    FrameCounts total() const;
    /// As `levels`.
    std::vector<FrameCounts> by_level() const;
};

/// With no movie, it plays the original's demos. Throws Error if one cannot be opened.
MovieTest test_movies(std::vector<std::string> movies, Range frames, const SideChoice& original, SideChoice& side,
                      const MovieOptions& options, const Leniency& leniency);

}  // namespace lockstep
