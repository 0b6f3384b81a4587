// Films the differences of `lockstep test MOVIE`, by playing the frames around each once more.
#pragma once

#include "check/film.hpp"
#include "check/movie_test.hpp"

namespace lockstep {

/// It is quickest when given a movie's differences in the order of their frames.
class MovieFilmer {
public:
    /// Frames of the movie.
    static constexpr std::size_t frames_before = 120;
    static constexpr std::size_t frames_after = 60;

    MovieFilmer(const SideChoice& original, SideChoice& side, MovieOptions options, const Leniency& leniency)
        : original_(original), side_(side), options_(std::move(options)), leniency_(leniency) {}

    /// `example` is that frame as a scenario. Throws Error if the side fails, or does not do what it did before.
    Film film(const FailedCase& failed, const Scenario& example);

private:
    MoviePlayback& movie_at(const std::string& name, std::size_t row);

    const SideChoice& original_;
    SideChoice& side_;
    MovieOptions options_;
    const Leniency& leniency_;
    std::unique_ptr<MoviePlayback> movie_;
    std::optional<MoviePlayback::Snapshot> last_start_;
};

}  // namespace lockstep
