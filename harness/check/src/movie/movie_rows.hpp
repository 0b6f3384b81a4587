// A whole game as rows. Each update of the player is a play of its own: a start, and one frame.
#pragma once

#include <deque>

#include "check/movie_playback.hpp"
#include "check/rows.hpp"

namespace lockstep {

/// Whether the reference, which has entered the update's world, makes of it what the game did.
bool reference_is_exact(Player& reference, const PlayerUpdate& update);

class MovieRows final : public Rows {
public:
    struct Frame {
        std::size_t number;
        PlayerUpdate update;  ///< Its `unmodelled` is empty unless the reference is wrong too.
    };

    /// Plays from where the movie is, through `last_frame`. Frames that are not comparable go to `pass_over`.
    MovieRows(MoviePlayback& movie, std::size_t last_frame, std::function<void(const Frame&)> pass_over);

    /// The world of the rows that come next, or null after the last. Rows end where the world does.
    const World* next_world();
    bool next(Row& row) override;
    /// The frames in the order of their rows, each once.
    Frame take_frame();
    std::optional<std::size_t> first_not_taken() const;

private:
    bool read_ahead();

    MoviePlayback& movie_;
    std::size_t last_frame_;
    std::function<void(const Frame&)> pass_over_;
    std::unique_ptr<Player> reference_;

    World world_;
    std::optional<Frame> ahead_;
    bool started_ = false;  ///< The start of `ahead_` has been given.
    std::deque<Frame> given_;
    std::exception_ptr failure_;  ///< Of the game. It is kept until the frames before it have been judged.
};

}  // namespace lockstep
