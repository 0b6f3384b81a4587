#include <fmt/ranges.h>

#include "formats/case_files.hpp"
#include "formats/frame_range.hpp"
#include "formats/json_output.hpp"
#include "formats/movies/convert.hpp"
#include "formats/world_file.hpp"
#include "model/words.hpp"
#include "state_log.hpp"

namespace lockstep::movies {
namespace {

namespace fs = std::filesystem;

/// Of the movie.
struct Stretch {
    std::size_t first;
    std::size_t last;
    std::size_t step;
    std::vector<std::size_t> frames;    ///< Those that are played.
    std::optional<std::size_t> before;  ///< The one whose buttons the game holds at the start.
};

std::vector<fs::path> logs_of(const ImportOptions& options) {
    std::vector<fs::path> logs{log_of_column(options.camera_yaw), log_of_column(options.lag)};
    std::ranges::transform(options.start, std::back_inserter(logs), log_of_start);
    std::erase(logs, fs::path());
    return logs;
}

Stretch choose_frames(const Movie& movie, const Game& game, const ImportOptions& options, Conversion& made) {
    const Range range = options.frames.value_or(all_frames);
    const std::size_t length = movie.pads.size();
    const auto first = static_cast<std::size_t>(range.low);
    if (first >= length) {
        throw Error(fmt::format("{}: there is no frame {}: the movie has {}, counted from 0", options.file, first,
                                counted(length, "frame")));
    }
    Stretch stretch{first, std::min(static_cast<std::size_t>(range.high), length - 1), movie.frames_a_step(game)};
    if (range.high != all_frames.high && static_cast<Value>(stretch.last) < range.high) {
        made.warn(fmt::format("the movie ends at frame {}", stretch.last));
    }
    for (std::size_t frame = first; frame <= stretch.last; frame += options.lag.empty() ? stretch.step : 1) {
        stretch.frames.push_back(frame);
    }
    if (first >= stretch.step) {
        stretch.before = first - stretch.step;
    }
    if (!options.lag.empty()) {
        Polls polls = without_lag(options.lag, {first, options.row}, stretch.frames);
        stretch.frames = std::move(polls.frames);
        if (polls.before) {
            stretch.before = polls.before;
        } else if (stretch.before) {
            made.warn(fmt::format("{} shows no frame before {} that did not lag, so `held` is taken from frame {}",
                                  options.lag, first, *stretch.before));
        }
        if (stretch.frames.empty()) {
            throw Error(options.lag + ": no frame is left to play: all that were asked for are lag");
        }
    }
    return stretch;
}

/// Before the text is built, which could take far more memory than the movie.
void require_readable(const Scenario& scenario, const std::string& name) {
    constexpr std::size_t rest_of_a_run = 28;
    std::size_t size = mebibyte;
    for (const InputRun& run : scenario.inputs) {
        size += rest_of_a_run + json_line(json_of(*scenario.game, run.input)).size();
        if (size > largest_file) {
            throw Error(name + ": the scenario would be larger than the limit of 256 MiB; --frames takes less");
        }
    }
}

/// With no start and no inputs yet.
Scenario scenario_in_world(const ImportOptions& options, std::span<const Game> games,
                           const std::optional<SavedStart>& saved, Conversion& made) {
    if (options.world.empty() && saved) {
        MeshImport level = saved->level();
        made.warn(level.warnings);
        return {.game = saved->game, .world = std::move(level.world)};
    }
    const JsonDocument world(fs::path(options.world));
    const Game& game = game_of(world.root(), games);
    if (saved && saved->game != &game) {
        throw Error(fmt::format("{}: a savestate of {}, and {} is a world of {}", saved->path, saved->game->name,
                                options.world, game.name));
    }
    Scenario scenario{.game = &game, .world = read_world(game, world.root())};
    scenario.world.path = options.world;
    return scenario;
}

/// Has the scenario play as the movie was made: on its release, and with its rounding. Gives the movie's warnings.
std::vector<std::string> take_variant(const Movie& movie, Scenario& scenario, const std::string& name) {
    const Game& game = *scenario.game;
    if (game.with_variant && movie.console == Console::nintendo_64) {
        Json variant = Json::object();
        if (movie.release && movie.release->version == 0 &&
            (movie.release->country == 'E' || movie.release->country == 'J')) {
            variant["release"] = movie.release->country == 'J' ? "jp" : "us";
        }
        if (movie.wii_vc_rounding) {
            variant["rounding"] = "wii_vc";
        }
        const std::string text = variant.dump();
        scenario.world = game.with_variant(scenario.world, JsonDocument(text, name).root());
    }
    return movie.warnings_for(game, name, scenario.world);
}

void describe_savestate(const SavedStart& saved, const Stretch& stretch, const ImportOptions& options,
                        Conversion& made) {
    if (saved.frame && *saved.frame != stretch.first) {
        throw Error(
            fmt::format("{0}: it is the state at frame {1} of the movie, and not the state at frame {2}; give "
                        "--frames {1}..",
                        saved.path, *saved.frame, stretch.first));
    }
    if (!saved.frame && stretch.first != 0) {
        made.notes.push_back(fmt::format("{} is taken to be the state at frame {}", saved.path, stretch.first));
    }
    if (options.camera_yaw.empty()) {
        made.warn(
            fmt::format("a movie holds no camera, so its yaw stays at the savestate's {}; --camera-yaw gives the "
                        "real one",
                        saved.camera_yaw));
    }
}

void describe_start(const GivenStart& start, const Stretch& stretch, const Game& game, const ImportOptions& options,
                    Conversion& made) {
    for (const std::string& given : options.start) {
        if (!log_of_start(given).empty() && !options.row && stretch.first != 0) {
            made.notes.push_back(
                fmt::format("{0} is taken to count frames as the movie does; if not, --row says which is frame {1}",
                            given, stretch.first));
        }
    }
    if (options.start.empty()) {
        made.warn("a movie holds no state, so the start is the default one; --start gives the real one");
    } else if (!start.defaulted.empty()) {
        made.notes.push_back(fmt::format("the start has its default for {}", fmt::join(start.defaulted, ", ")));
    }
    if (!start.unused.empty()) {
        made.notes.push_back(fmt::format("these columns are no part of the start: {}", fmt::join(start.unused, ", ")));
    }
    if (game.controller->aim != nullptr && options.camera_yaw.empty()) {
        made.warn(
            "a movie holds no camera, so its yaw is 0 and the stick will point elsewhere than in the "
            "game; --camera-yaw gives the real one");
    }
}

void describe_inputs(const Movie& movie, const Stretch& stretch, const Game& game, const ImportOptions& options,
                     Conversion& made) {
    if (!options.lag.empty()) {
        made.notes.push_back("dropped " +
                             counted(stretch.last - stretch.first + 1 - stretch.frames.size(), "lag frame"));
    } else if (stretch.step > 1) {
        made.warn(
            fmt::format("the movie's input does not mark lag, or which video frames the game reads, so one in "
                        "every {} was taken, from frame {}; --lag gives the real ones",
                        stretch.step, stretch.first));
    } else if (movie.has_lag()) {
        made.warn("the movie's input does not mark lag, so every frame is played; --lag drops those that lagged");
    }
    if (const std::string lost = movie.other_buttons(stretch.frames, InputMap(game).mask()); !lost.empty()) {
        made.warn("left out, as the model lacks them: " + lost);
    }
    if (const std::string resets = movie.resets_within(stretch.first, stretch.last); !resets.empty()) {
        made.warn(fmt::format("the movie resets the console on {}, which a scenario cannot", resets));
    }
    if (movie.others_play) {
        made.warn("the movie has input on other controllers; only the first is taken");
    }
}

}  // namespace

Conversion import_movie(const Movie& movie, const ImportOptions& options, std::span<const Game> games,
                        const std::optional<SavedStart>& saved) {
    if (movie.recording) {
        throw Error(options.file + ": a .rzx holds no keys, only what the game read, so it must be played: give " +
                    "--original rom:FILE. For a cavern of its snapshot, give --level");
    }
    if (options.world.empty() && !saved) {
        throw Error(options.file + ": a movie holds no terrain, so give it with --world; `lockstep import` makes a " +
                    "world from a ROM, a savestate or a mesh");
    }
    if (!movie.has_lag() && !options.lag.empty()) {
        throw Error(options.file + ": --lag does not apply to a .m64, which has no samples for lag");
    }
    const std::vector<fs::path> inputs = logs_of(options);
    if (options.row && inputs.empty()) {
        throw Error("--row applies only to a CSV file given with --start, --camera-yaw or --lag");
    }
    std::ranges::for_each(inputs, note_input);

    Conversion made;
    Scenario scenario = scenario_in_world(options, games, saved, made);
    const Game& game = *scenario.game;
    controller_of(game, games, options.camera_yaw);
    for (const std::string& warning : take_variant(movie, scenario, options.file)) {
        if (!saved || warning != savestate_warning) {
            made.warn(warning);
        }
    }

    const Stretch stretch = choose_frames(movie, game, options, made);
    const Alignment alignment{stretch.first, options.row};
    const InputMap map(game);
    // A button that is down already is no press.
    const std::uint16_t before = stretch.before ? movie.pads[*stretch.before].buttons : 0;
    const GivenStart start = gather_start(game, scenario.world, options.start, alignment, before & map.mask(),
                                          saved ? std::optional(saved->state(scenario.world, made)) : std::nullopt);
    scenario.start = start.state;
    const std::string fixed_yaw = std::to_string(saved ? saved->camera_yaw : 0);
    const std::vector<std::int16_t> yaws =
        camera_yaws(options.camera_yaw.empty() ? fixed_yaw : options.camera_yaw, alignment, stretch.frames);
    for (std::size_t i = 0; i < yaws.size(); ++i) {
        scenario.append(map.input_of(movie.pads[stretch.frames[i]], yaws[i]));
    }
    scenario.about =
        fmt::format("Frames {}..{} of {}", stretch.first, stretch.last, fs::path(options.file).filename().string());
    require_readable(scenario, options.file);
    made.outputs = case_files(scenario, options.output);

    if (saved) {
        describe_savestate(*saved, stretch, options, made);
    } else {
        describe_start(start, stretch, game, options, made);
    }
    describe_inputs(movie, stretch, game, options, made);
    made.notes.push_back(fmt::format("wrote {}, {} of {}", options.output, counted(yaws.size(), "frame"), game.name));
    return made;
}

}  // namespace lockstep::movies
