#include "movie/movie_rows.hpp"

#include <utility>

namespace lockstep {
namespace {

Result played_in(Player& player, const PlayerUpdate& update, const Scene& scene) {
    Turn turn{.input = update.input, .scene = scene, .result = {.state = update.before}};
    player.start(update.before);
    player.play(turn);
    return std::move(turn.result);
}

bool is_same_result(const Result& one, const Result& other) {
    return one.outcome.exit == other.outcome.exit && one.state == other.state;
}

/// Whether the state names only what a scene has, such as its surfaces.
bool is_start_in(const Game& game, const World& world, const Values& state) {
    Values valid = state;
    if (game.constrain) {
        game.constrain(world, StateView(game.fields, valid));
    }
    return valid == state;
}

}  // namespace

bool reference_is_exact(Player& reference, const PlayerUpdate& update) {
    return is_same_result(played_in(reference, update, update.scene), update.after);
}

MovieRows::MovieRows(MoviePlayback& movie, std::size_t last_frame, const Side& side,
                     std::function<void(const Frame&)> pass_over)
    : movie_(movie),
      last_frame_(last_frame),
      spares_scenes_(!side.is_reference()),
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
    given_scene_ = {};
    reference_->enter(world_);
    return &world_;
}

/// A new scene costs a port a whole world. So a side keeps the last one for as long as the frame is the same in both.
Scene MovieRows::scene_for_side(const PlayerUpdate& update) {
    const bool keeps = spares_scenes_ && given_scene_.data != update.scene.data &&
                       is_same_result(played_in(*reference_, update, given_scene_), update.after) &&
                       reference_is_exact(*reference_, update) && is_start_in(movie_.game(), world_, update.before);
    return given_scene_ = keeps ? given_scene_ : update.scene;
}

bool MovieRows::next(Row& row) {
    if (!read_ahead() || ahead_->update.world.data != world_.data) {
        return false;
    }
    PlayerUpdate& update = ahead_->update;
    if (!std::exchange(started_, true)) {
        row = {.scene = scene_for_side(update), .result = {.state = update.before}};
        return true;
    }
    if (!update.unmodelled.empty() && reference_is_exact(*reference_, update)) {
        update.unmodelled = "";
    }
    row = {.frame = 1, .input = update.input, .scene = given_scene_, .result = update.after};
    given_.push_back(*std::exchange(ahead_, std::nullopt));
    started_ = false;
    return true;
}

MovieRows::Frame MovieRows::take_frame() {
    Frame frame = std::move(given_.front());
    given_.pop_front();
    return frame;
}

}  // namespace lockstep
