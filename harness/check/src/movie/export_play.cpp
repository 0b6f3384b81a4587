#include <algorithm>

#include <fmt/ranges.h>

#include "check/movie_conversion.hpp"
#include "check/playback.hpp"
#include "formats/case_files.hpp"
#include "formats/scenario_file.hpp"
#include "formats/trace_file.hpp"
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

    bool play_if(const movies::Pad& pad, const std::function<bool(const Input*)>& is_wanted) override {
        const MoviePlayback::Snapshot before = at_splice().save();
        const std::optional<PlayerUpdate> update = movie_.watch_step(&pad);
        if (is_wanted(update ? &update->input : nullptr)) {
            return true;
        }
        movie_.restore(before);
        return false;
    }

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

/// The rows that a scenario stands for: its trace if that is the real game's, and otherwise the reference's play.
class PlannedRows {
public:
    PlannedRows(const Scenario& scenario, const std::filesystem::path& path)
        : reference_(entered(scenario.game->reference_player(), scenario.world)),
          playback_(scenario, *reference_),
          slots_(scenario.game->columns(scenario.world)),
          row_(playback_.now().state) {
        if (is_from_real_code(path, scenario.about) && exists(trace_beside(path))) {
            trace_.emplace(trace_beside(path), scenario.game->fields).next(row_);
            std::erase_if(slots_, [&](std::size_t slot) { return std::ranges::count(trace_->columns(), slot) == 0; });
        }
    }

    std::span<const std::size_t> slots() const { return slots_; }
    const Values& row() const { return row_; }

    /// Why there is no next row; empty if it has come to one.
    std::string advance() {
        if (trace_) {
            return trace_->next(row_) ? "" : "the scenario's trace ends";
        }
        if (playback_.over()) {
            return "the scenario's play has ended";
        }
        playback_.step();
        row_ = playback_.now().state;
        return playback_.now().outcome.completed() ? "" : "the reference stops: " + playback_.now().outcome.cause;
    }

private:
    std::unique_ptr<Player> reference_;
    Playback playback_;
    std::optional<TraceReader> trace_;
    std::vector<std::size_t> slots_;
    Values row_;
};

/// Neither the game nor the plan is ever restarted.
void tell_how_far_it_follows(const Scenario& scenario, const movies::ExportOptions& options, MoviePlayback& movie,
                             Conversion& made) {
    const Fields& fields = scenario.game->fields;
    const std::size_t frames = scenario.frames();
    PlannedRows plan(scenario, options.scenario);
    movie.expect_to_reach(options.at + frames);
    movie.seek(options.at);

    const std::vector<bool> without_camera = frames_without_camera(scenario);
    std::vector<std::size_t> unturned(plan.slots().begin(), plan.slots().end());
    std::erase_if(unturned, [&](std::size_t slot) {
        return fields.owner_of(slot).name == scenario.game->controller->intended_yaw;
    });

    std::string parting;
    std::size_t followed = 0;
    while (parting.empty() && followed < frames && movie.row() < movie.length()) {
        const std::size_t frame = movie.row();
        const std::optional<PlayerUpdate> update = movie.watch_step();
        if (!update) {
            continue;
        }
        if (const std::string start = followed == 0 ? departures(fields, plan.slots(), update->before, plan.row()) : "";
            !start.empty()) {
            made.warn(
                fmt::format("the scenario does not start from the game's state at frame {}, where {}", frame, start));
        }
        const std::string end = plan.advance();
        if (const std::string after = end.empty()
                                          ? departures(fields, without_camera[followed] ? unturned : plan.slots(),
                                                       update->after.state, plan.row())
                                          : end;
            after.empty()) {
            ++followed;
        } else {
            const std::string seen = update->unmodelled.empty() ? "" : fmt::format(" ({})", update->unmodelled);
            parting = fmt::format(": on the movie's frame {}{}, {}", frame, seen, after);
        }
    }
    const std::string all = counted(frames, "frame");
    if (followed == frames) {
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
        made = movies::export_movie(options, games, frames_without_camera, &real);
    }
    if (!movie_options.lag.empty()) {
        made.warn(
            "the lag is that of the old movie, and the new inputs may lag on other frames; --core finds their own");
    }
    try {
        MoviePlayback written(options.into, made.outputs.front().contents, original, movie_options);
        tell_how_far_it_follows(scenario, options, written, made);
        made.warn(written.warnings());
    } catch (const Error& error) {
        made.warn(fmt::format("the new movie could not be played to the scenario's end: {}", error.what()));
    }
    return made;
}

}  // namespace lockstep
