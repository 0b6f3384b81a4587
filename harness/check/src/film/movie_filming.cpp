#include "check/movie_filming.hpp"

#include <algorithm>

#include "check/lockstep.hpp"
#include "film/film_builder.hpp"
#include "movie/movie_rows.hpp"

namespace lockstep {

MoviePlayback& MovieFilmer::movie_at(const std::string& name, std::size_t row) {
    if (!movie_ || movie_->name() != name) {
        last_start_.reset();
        movie_ = std::make_unique<MoviePlayback>(name, original_, options_);
    }
    // Films overlap, and there may be no cache to go back by.
    if (last_start_ && last_start_->row <= row) {
        movie_->restore(*last_start_);
    }
    movie_->seek(row);
    last_start_ = movie_->save();
    return *movie_;
}

Film MovieFilmer::film(const FailedCase& failed, const Scenario& example) {
    const Game& game = *example.game;
    const Side& side = side_.require(game, game.frame());
    const std::size_t marked = failed.difference.frame.value_or(0);
    MoviePlayback& movie = movie_at(failed.path.string(), marked - std::min(marked, frames_before));
    MovieRows rows(movie, std::min(marked + frames_after, movie.length() - 1), [](const MovieRows::Frame&) {});
    const auto player = side.player();
    Judge judge(game.fields, leniency_, failed.path.generic_string());
    const std::vector<std::size_t> slots = game.fields.slots_where([](std::size_t /*slot*/) { return true; });

    // The stretch may begin in another level, and a film has one.
    while (const World* const world = rows.next_world()) {
        FilmBuilder film(
            {.game = &game,
             .world = example.world,
             .notes = {"Each row is the end of that frame of the movie, which the side plays from the real "
                       "state before it. Frames that were not compared are left out."}},
            game.fields, slots, &failed.difference, 0);
        player->enter(*world);
        Lockstep loop(rows, *player, judge);
        std::string level;
        const auto film_up_to = [&](std::size_t last) {
            while (loop.next()) {
                if (loop.row().frame == 0) {
                    continue;
                }
                const MovieRows::Frame frame = rows.take_frame();
                level = frame.update.level;
                const bool is_excused = loop.verdict() != Verdict::agree && !frame.update.unmodelled.empty();
                if (!is_excused && loop.verdict() != Verdict::declined && loop.verdict() != Verdict::lacking) {
                    film.add(frame.number, loop.row().input, &loop.row().result, loop.played());
                }
                if (frame.number >= last) {
                    return true;
                }
            }
            return false;
        };
        if (film_up_to(marked)) {
            Film made = film.run([&] { return film_up_to(movie.length()); });
            made.world.level = level;
            return made;
        }
    }
    throw Error("played once more, the movie did not come to that frame");
}

}  // namespace lockstep
