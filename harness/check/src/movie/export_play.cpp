#include <algorithm>

#include <fmt/ranges.h>

#include "check/movie_conversion.hpp"
#include "check/playback.hpp"
#include "formats/scenario_file.hpp"
#include "model/words.hpp"

namespace lockstep {
namespace {

class GameAtSplice final : public movies::RealGame {
public:
    GameAtSplice(MoviePlayback& movie, std::size_t at) : movie_(movie), at_(at) {}

    std::int16_t camera_yaw() override {
        const WholeGame& whole = at_splice().whole();
        Values state(movie_.game().fields.slots());
        Values extras(whole.extras().slots());
        whole.read(state, extras);
        return static_cast<std::int16_t>(extras[whole.extras().at("camera_yaw").slot]);
    }

    bool play(const movies::Pad& pad) override { return at_splice().watch_step(&pad).has_value(); }

private:
    /// Getting there takes long, so it waits until the options are known to be good.
    MoviePlayback& at_splice() {
        if (movie_.row() < at_) {
            movie_.expect_to_reach(at_);
            movie_.seek(at_);
        }
        return movie_;
    }

    MoviePlayback& movie_;
    std::size_t at_;
};

/// `x is 3 and not 4, y is 1 and not 2`. Empty if the states are the same.
std::string departures(const Fields& fields, std::span<const std::size_t> slots, const Values& real,
                       const Values& planned) {
    constexpr std::size_t most_named = 4;
    std::vector<std::string> named;
    std::size_t count = 0;
    for (const std::size_t slot : slots) {
        if (const Type type = fields.owner_of(slot).type; real[slot] != planned[slot] && count++ < most_named) {
            named.push_back(fmt::format("{} is {} and not {}", fields.slot_name(slot), to_text(type, real[slot]),
                                        to_text(type, planned[slot])));
        }
    }
    if (count > most_named) {
        named.push_back("and so with " + counted(count - most_named, "more field"));
    }
    return fmt::to_string(fmt::join(named, ", "));
}

/// Sets the game beside the reference, which plays the scenario. Neither is ever restarted.
void tell_how_far_it_follows(const Scenario& scenario, MoviePlayback& movie, std::size_t at, Conversion& made) {
    const Fields& fields = scenario.game->fields;
    const std::vector<std::size_t> slots = scenario.game->columns(scenario.world);
    const auto reference = entered(scenario.game->reference_player(), scenario.world);
    Playback planned(scenario, *reference);
    movie.expect_to_reach(at + scenario.frames());
    movie.seek(at);

    std::string parting;
    std::size_t followed = 0;
    while (parting.empty() && !planned.over() && movie.row() < movie.length()) {
        const std::size_t frame = movie.row();
        const std::optional<PlayerUpdate> update = movie.watch_step();
        if (!update) {
            continue;
        }
        if (const std::string start = departures(fields, slots, update->before, planned.now().state);
            followed == 0 && !start.empty()) {
            made.warn(
                fmt::format("the scenario does not start from the game's state at frame {}, where {}", frame, start));
        }
        planned.step();
        const std::string after = planned.now().outcome.completed()
                                      ? departures(fields, slots, update->after.state, planned.now().state)
                                      : "the reference stops: " + planned.now().outcome.cause;
        if (after.empty()) {
            ++followed;
        } else {
            const std::string seen = update->unmodelled.empty() ? "" : fmt::format(" ({})", update->unmodelled);
            parting = fmt::format(": on the movie's frame {}{}, {}", frame, seen, after);
        }
    }
    const std::string all = counted(scenario.frames(), "frame");
    if (followed == scenario.frames()) {
        made.notes.push_back(fmt::format("the whole game follows the scenario exactly, for all {}", all));
    } else {
        made.warn(fmt::format("the whole game follows the scenario for {} of {}{}", grouped(followed), all, parting));
    }
}

}  // namespace

Conversion export_to_real_play(const movies::ExportOptions& options, std::span<const Game> games,
                               const SideChoice& original, const MovieOptions& movie_options) {
    const Scenario scenario = CaseReader(games).scenario(options.scenario);
    Conversion made;
    {
        MoviePlayback movie(options.into, original, movie_options);
        if (&movie.game() != scenario.game) {
            throw Error(fmt::format("{}: the scenario is of {}, and the movie of {}", options.scenario,
                                    scenario.game->title, movie.game().title));
        }
        GameAtSplice real(movie, options.at);
        made = movies::export_movie(options, games, &real);
    }
    if (!movie_options.lag.empty()) {
        made.warn(
            "the lag is that of the old movie, and the new inputs may lag on other frames; --core finds their own");
    }
    try {
        MoviePlayback written(options.into, made.outputs.front().contents, original, movie_options);
        tell_how_far_it_follows(scenario, written, options.at, made);
        made.warn(written.warnings());
    } catch (const Error& error) {
        made.warn(fmt::format("the new movie could not be played to the scenario's end: {}", error.what()));
    }
    return made;
}

}  // namespace lockstep
