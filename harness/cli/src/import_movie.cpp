#include "import_movie.hpp"

#include <fmt/ranges.h>

#include "formats/case_files.hpp"
#include "formats/movies/inputs.hpp"
#include "formats/movies/state_log.hpp"
#include "formats/scenario_file.hpp"
#include "formats/state_json.hpp"
#include "formats/world_file.hpp"
#include "frame_range.hpp"
#include "games/games.hpp"
#include "movie_notes.hpp"
#include "report/text.hpp"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;
using movies::Movie;

/// Of the movie.
struct Stretch {
    std::size_t first;
    std::size_t last;
    std::size_t step;                   ///< From one of the game's frames to the next, when it does not lag.
    std::vector<std::size_t> frames;    ///< Those that are played.
    std::optional<std::size_t> before;  ///< The one whose buttons the game holds at the start.
};

std::vector<fs::path> logs_of(const ImportCommand& command) {
    std::vector<fs::path> logs{movies::log_of_column(command.camera_yaw), movies::log_of_column(command.lag)};
    std::ranges::transform(command.start, std::back_inserter(logs), movies::log_of_start);
    std::erase(logs, fs::path());
    return logs;
}

Stretch choose_frames(const Movie& movie, const Game& game, const ImportCommand& command, const Context& context) {
    const Range range = parse_frame_range("--frames", command.frames);
    const std::size_t length = movie.pads.size();
    const auto first = static_cast<std::size_t>(range.low);
    if (first >= length) {
        throw Error(fmt::format("{}: there is no frame {}: the movie has {}, counted from 0", command.file, first,
                                counted(length, "frame")));
    }
    Stretch stretch{first, std::min(static_cast<std::size_t>(range.high), length - 1),
                    movie.has_lag() ? game.controller->video_frames : 1};
    if (range.high != std::numeric_limits<Value>::max() && static_cast<Value>(stretch.last) < range.high) {
        context.say(fmt::format("warning: the movie ends at frame {}", stretch.last));
    }
    for (std::size_t frame = first; frame <= stretch.last; frame += command.lag.empty() ? stretch.step : 1) {
        stretch.frames.push_back(frame);
    }
    if (first >= stretch.step) {
        stretch.before = first - stretch.step;
    }
    if (!command.lag.empty()) {
        movies::Polls polls = movies::without_lag(command.lag, {first, command.row}, stretch.frames);
        stretch.frames = std::move(polls.frames);
        if (polls.before) {
            stretch.before = polls.before;
        } else if (stretch.before) {
            context.say(
                fmt::format("warning: {} shows no frame before {} that did not lag, so `held` is taken from frame {}",
                            command.lag, first, *stretch.before));
        }
        if (stretch.frames.empty()) {
            throw Error(command.lag + ": no frame is left to play: all that were asked for are lag");
        }
    }
    return stretch;
}

/// Before the text is built, which could take far more memory than the movie.
void require_readable(const Scenario& scenario, const std::string& name) {
    constexpr std::size_t rest_of_a_run = 28;
    std::size_t size = mebibyte;
    for (const InputRun& run : scenario.inputs) {
        size += rest_of_a_run;
        for (const std::string& member : input_members(*scenario.game, run.input)) {
            size += member.size() + 2;
        }
        if (size > largest_file) {
            throw Error(name + ": the scenario would be larger than the limit of 256 MiB; --frames takes less");
        }
    }
}

void describe_start(const movies::GivenStart& start, const Stretch& stretch, const ImportCommand& command,
                    const Context& context) {
    for (const std::string& given : command.start) {
        if (!movies::log_of_start(given).empty() && !command.row && stretch.first != 0) {
            context.say(
                fmt::format("{0} is taken to count frames as the movie does; if not, --row says which is frame {1}",
                            given, stretch.first));
        }
    }
    if (command.start.empty()) {
        context.say("warning: a movie holds no state, so the start is the default one; --start gives the real one");
    } else if (!start.defaulted.empty()) {
        context.say(fmt::format("the start has its default for {}", fmt::join(start.defaulted, ", ")));
    }
    if (!start.unused.empty()) {
        context.say(fmt::format("these columns are no part of the start: {}", fmt::join(start.unused, ", ")));
    }
}

void describe_inputs(const Movie& movie, const Stretch& stretch, const Game& game, const ImportCommand& command,
                     const Context& context) {
    if (!command.lag.empty()) {
        context.say("dropped " + counted(stretch.last - stretch.first + 1 - stretch.frames.size(), "lag frame"));
    } else if (stretch.step > 1) {
        context.say(
            fmt::format("warning: the movie's input does not mark lag, or which video frames the game reads, so one in "
                        "every {} was taken, from frame {}; --lag gives the real ones",
                        stretch.step, stretch.first));
    } else if (movie.has_lag()) {
        context.say(
            "warning: the movie's input does not mark lag, so every frame is played; --lag drops those that lagged");
    }
    if (game.controller->aim && command.camera_yaw.empty()) {
        context.say(
            "warning: a movie holds no camera, so its yaw is 0 and the stick will point elsewhere than in the "
            "game; --camera-yaw gives the real one");
    }
    if (const std::string lost = other_buttons(movie, stretch.frames, movies::InputMap(game).mask()); !lost.empty()) {
        context.say("warning: left out, as the model lacks them: " + lost);
    }
    if (const std::string resets = resets_within(movie, stretch.first, stretch.last); !resets.empty()) {
        context.say(fmt::format("warning: the movie resets the console on {}, which a scenario cannot", resets));
    }
    if (movie.others_play) {
        context.say("warning: the movie has input on other controllers; only the first is taken");
    }
}

}  // namespace

void import_movie(const Movie& movie, const ImportCommand& command, const Context& context) {
    if (command.world.empty()) {
        throw Error(command.file + ": a movie holds no terrain, so give it with --world; `lockstep import` makes a " +
                    "world from Sonic's ROM or a mesh of Mario's");
    }
    if (!movie.has_lag() && !command.lag.empty()) {
        throw Error(command.file + ": --lag does not apply to a .m64, which has no samples for lag");
    }
    const std::vector<fs::path> inputs = logs_of(command);
    if (command.row && inputs.empty()) {
        throw Error("--row applies only to a CSV file given with --start, --camera-yaw or --lag");
    }
    std::ranges::for_each(inputs, note_input);

    const JsonDocument world(fs::path(command.world));
    const Game& game = game_of(world.root(), all_games());
    controller_of(game, command.camera_yaw);
    Scenario scenario{.game = &game, .world = read_world(game, world.root())};
    scenario.world.path = command.world;
    check_fit(command.file, movie, game, context);

    const Stretch stretch = choose_frames(movie, game, command, context);
    const movies::Alignment alignment{stretch.first, command.row};
    const movies::InputMap map(game);
    // A button that is down already is no press.
    const std::uint16_t before = stretch.before ? movie.pads[*stretch.before].buttons : 0;
    const movies::GivenStart start =
        movies::gather_start(game, scenario.world, command.start, alignment, before & map.mask());
    scenario.start = start.state;
    const std::vector<std::int16_t> yaws =
        movies::camera_yaws(command.camera_yaw.empty() ? "0" : command.camera_yaw, alignment, stretch.frames);
    for (std::size_t i = 0; i < yaws.size(); ++i) {
        scenario.append(map.input_of(movie.pads[stretch.frames[i]], yaws[i]));
    }
    scenario.about =
        fmt::format("Frames {}..{} of {}", stretch.first, stretch.last, fs::path(command.file).filename().string());
    require_readable(scenario, command.file);
    context.outputs.write(case_files(scenario, command.output));

    describe_start(start, stretch, command, context);
    describe_inputs(movie, stretch, game, command, context);
    context.say(fmt::format("wrote {}, {} of {}", command.output, counted(yaws.size(), "frame"), game.name));
}

}  // namespace lockstep::cli
