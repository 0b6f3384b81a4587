#include "movie/movie_rows.hpp"

#include <utility>

namespace lockstep {

bool reference_is_exact(Player& reference, const PlayerUpdate& update) {
    Turn turn{.input = update.input, .scene = update.scene, .result = {.state = update.before}};
    reference.start(update.before);
    reference.play(turn);
    return turn.result.outcome.exit == update.after.outcome.exit && turn.result.state == update.after.state;
}

MovieRows::MovieRows(MoviePlayback& movie, std::size_t last_frame, std::function<void(const Frame&)> pass_over)
    : movie_(movie),
      last_frame_(last_frame),
      pass_over_(std::move(pass_over)),
      reference_(movie.game().reference_player()) {}

bool MovieRows::read_ahead() try {
    while (!ahead_ && !failure_ && movie_.row() <= last_frame_) {
        const std::size_t number = movie_.row();
        if (auto update = movie_.watch_step(); update && update->comparable) {
            ahead_ = {number, std::move(*update)};
        } else if (update) {
            pass_over_({number, std::move(*update)});
        }
    }
    return ahead_.has_value();
} catch (const Error&) {
    failure_ = std::current_exception();
    return false;
}

const World* MovieRows::next_world() {
    if (!read_ahead()) {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        return nullptr;
    }
    world_ = ahead_->update.world;
    reference_->enter(world_);
    return &world_;
}

bool MovieRows::next(Row& row) {
    if (!read_ahead() || ahead_->update.world.data != world_.data) {
        return false;
    }
    PlayerUpdate& update = ahead_->update;
    if (!std::exchange(started_, true)) {
        row = {.scene = update.scene, .result = {.state = update.before}};
        return true;
    }
    if (!update.unmodelled.empty() && reference_is_exact(*reference_, update)) {
        update.unmodelled = "";
    }
    row = {.frame = 1, .input = update.input, .scene = update.scene, .result = update.after};
    given_.push_back(*std::exchange(ahead_, std::nullopt));
    started_ = false;
    return true;
}

std::optional<std::size_t> MovieRows::first_not_taken() const {
    if (!given_.empty()) {
        return given_.front().number;
    }
    return ahead_ ? std::optional(ahead_->number) : std::nullopt;
}

MovieRows::Frame MovieRows::take_frame() {
    Frame frame = std::move(given_.front());
    given_.pop_front();
    return frame;
}

}  // namespace lockstep
