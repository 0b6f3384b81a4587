#include <numeric>

#include <fmt/format.h>

#include "formats/movies/convert.hpp"
#include "formats/scenario_file.hpp"
#include "model/words.hpp"
#include "state_log.hpp"

namespace lockstep::movies {
namespace {

/// The scenario as frames of a movie.
struct Route {
    std::size_t step;  ///< How many of them each of the game's frames takes, if it does not lag.
    std::size_t inputs;
    std::vector<Pad> pads;
    std::vector<std::pair<std::size_t, AimedStick>> misses;  ///< Each with its frame of the movie.
};

Format choose_format(const ExportOptions& options, const Game& game) {
    const std::optional<Format> named = format_named_by(options.output);
    const bool may_be_m64 = game.controller->console == Console::nintendo_64;
    if (named && (*named == Format::bk2 || (*named == Format::m64 && may_be_m64))) {
        return *named;
    }
    throw Error(fmt::format("{}: a movie of {} is written as {}.bk2, and its name must end so", options.output,
                            game.name, may_be_m64 ? ".m64 or " : ""));
}

Movie read_target(const std::string& name, std::string_view contents, Format format, const ExportOptions& options) {
    std::optional<Movie> movie = read_movie(name, contents);
    if (!movie || movie->format != format) {
        throw Error(fmt::format("{}: expected a {} movie, as the output is one; found {}", name, extension_of(format),
                                movie ? "a " + std::string(extension_of(movie->format)) : "no movie"));
    }
    if (options.at > movie->pads.size()) {
        throw Error(fmt::format("--at {}: {} has {}, counted from 0, so --at {} appends to it", options.at, name,
                                counted(movie->pads.size(), "frame"), movie->pads.size()));
    }
    return std::move(*movie);
}

/// The movie keeps its own pad on a frame that ignores it, as in lag or a pause, or where that gives the same input.
void lay_on_real_game(const Input& input, Pad pad, std::uint16_t mask, std::span<const Pad> own_pads, std::size_t at,
                      RealGame& real, Route& route) {
    constexpr std::size_t longest_wait = 3600;
    const auto is_the_input = [&](const Input* got) { return got != nullptr && *got == input; };
    const auto is_any = [](const Input* got) { return got != nullptr; };
    const auto is_none = [](const Input* got) { return got == nullptr; };
    const auto lay_if = [&](const Pad& tried, const std::function<bool(const Input*)>& is_wanted) {
        const bool played = real.play_if(tried, is_wanted);
        route.pads.insert(route.pads.end(), played ? 1 : 0, tried);
        return played;
    };
    for (std::size_t waited = 0; waited < longest_wait; ++waited) {
        const std::size_t frame = at + route.pads.size();
        const Pad own = frame < own_pads.size() ? own_pads[frame] : Pad();
        pad.buttons = static_cast<std::uint16_t>((pad.buttons & mask) | (own.buttons & ~unsigned{mask}));
        if (lay_if(own, is_the_input) || lay_if(pad, is_any)) {
            return;
        }
        if (!lay_if(own, is_none)) {
            lay_if(pad, is_none);
        }
    }
    throw Error(fmt::format("the player is not updated on any of the {} from frame {}", counted(longest_wait, "frame"),
                            at + route.pads.size() - longest_wait));
}

Route make_route(const Scenario& scenario, const Movie& movie, const ExportOptions& options,
                 const std::vector<bool>& without_camera, RealGame* real) {
    const Controller& controller = *scenario.game->controller;
    Route route{movie.frames_a_step(*scenario.game), scenario.frames()};
    std::vector<std::size_t> frames(route.inputs);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        frames[i] = options.at + i * route.step;
    }
    const std::vector<std::int16_t> yaws = options.camera_yaw.empty()
                                               ? std::vector<std::int16_t>()
                                               : camera_yaws(options.camera_yaw, {options.at, options.row}, frames);
    const auto camera_on = [&](std::size_t played) -> std::optional<std::int16_t> {
        if (without_camera[played]) {
            return std::nullopt;
        }
        if (real != nullptr) {
            return real->camera_yaw();
        }
        return yaws.empty() ? std::nullopt : std::optional(yaws[played]);
    };
    const InputMap map(*scenario.game);
    std::size_t played = 0;
    for (const InputRun& run : scenario.inputs) {
        for (std::size_t i = 0; i < run.frames; ++i, ++played) {
            const AimedStick stick =
                controller.aim != nullptr ? controller.aim(run.input, camera_on(played)) : AimedStick();
            if (!stick.exact()) {
                route.misses.emplace_back(options.at + route.pads.size(), stick);
            }
            const Pad pad{map.pad_buttons(run.input), stick.x, stick.y};
            if (real != nullptr) {
                lay_on_real_game(run.input, pad, map.mask(), movie.pads, options.at, *real, route);
            } else {
                route.pads.insert(route.pads.end(), route.step, pad);
            }
        }
    }
    return route;
}

/// A button counts as pressed only if it was up on the frame before.
void check_first_press(const Scenario& scenario, const Movie& movie, const Route& route, std::size_t at,
                       Conversion& made) {
    const auto held = static_cast<unsigned>(scenario.start[scenario.game->fields.at("held").slot]);
    const unsigned before = at < route.step ? 0 : movie.pads[at - route.step].buttons;
    if (const unsigned lost = route.pads.front().buttons & before & ~held; lost != 0) {
        made.warn(
            fmt::format("the scenario begins by pressing {}, which the movie holds already, so the "
                        "game will see no press",
                        button_names(movie.console, lost)));
    }
    if (const unsigned gained = route.pads.front().buttons & held & ~before; gained != 0) {
        made.warn(fmt::format("the scenario begins with {} held already, which the game will see as a press",
                              button_names(movie.console, gained)));
    }
}

/// Whether the movie's next frame presses a button depends on the last one that was overwritten.
void check_next_press(const Movie& movie, const Splice& splice, Conversion& made) {
    const std::size_t next = splice.at + splice.pads.size();
    if (next >= movie.pads.size()) {
        return;
    }
    const unsigned changed =
        (movie.pads[next - 1].buttons ^ splice.pads.back().buttons) & splice.mask & movie.pads[next].buttons;
    if (const unsigned lost = changed & splice.pads.back().buttons; lost != 0) {
        made.warn(fmt::format("the scenario ends with {} held, so the game will not see the movie's press on frame {}",
                              button_names(movie.console, lost), next));
    }
    if (const unsigned gained = changed & movie.pads[next - 1].buttons; gained != 0) {
        made.warn(fmt::format("the scenario ends with {} up, so the game will see a new press on frame {}",
                              button_names(movie.console, gained), next));
    }
}

/// Whether the movie is what `export` makes of `base`, at whatever frame. Any other is somebody's work.
bool is_export_of(const Movie& movie, const std::string& base, const Game& game) {
    const std::vector<Pad> before = read_movie("", base).value_or(Movie{}).pads;
    const auto at = static_cast<std::size_t>(std::ranges::mismatch(movie.pads, before).in1 - movie.pads.begin());
    if (at == movie.pads.size()) {
        return false;
    }
    std::size_t end = movie.pads.size();  // A reset after the stretch must stay.
    while (end <= before.size() && movie.pads[end - 1] == before[end - 1]) {
        --end;
    }
    const Splice splice{at, std::span(movie.pads).subspan(at, end - at), InputMap(game).mask()};
    const std::optional<Movie> again = read_movie("", spliced("", base, splice));
    return again && again->pads == movie.pads &&
           std::ranges::equal(again->facts, movie.facts, {}, &Fact::value, &Fact::value);
}

/// Exporting again, with better camera yaws, is the usual way to work.
Claim claim_of(const ExportOptions& options, Format format, const std::string& base, const Game& game) try {
    const std::optional<Movie> earlier = std::filesystem::is_regular_file(options.output)
                                             ? read_movie(options.output, peek_file(options.output))
                                             : std::nullopt;
    const bool is_own = earlier && earlier->format == format &&
                        (is_export_of(*earlier, base, game) || is_export_of(*earlier, blank_movie(format, game), game));
    return is_own ? Claim::redone : Claim::named;
} catch (const Error&) {
    return Claim::named;
}

void describe_camera(const Route& route, bool is_known, Conversion& made) {
    if (!is_known) {
        made.warn(
            "the sticks are for the scenario's camera, and the real one moves, so the movie will not "
            "stay in step; --original rom:FILE plays the real one, and --camera-yaw gives its yaw on each frame");
        return;
    }
    made.table = "frame,stick_x,stick_y,yaw_error,magnitude_error\n";
    for (const auto& [frame, stick] : route.misses) {
        made.table += fmt::format("{},{},{},{},{}\n", frame, stick.x, stick.y, stick.yaw_error, stick.magnitude_error);
    }
    if (route.misses.empty()) {
        made.notes.emplace_back("every stick gives exactly the intended direction and strength");
    } else {
        made.warn(
            fmt::format("no stick is exact on {} of {}, first on frame {}; they have the nearest, and "
                        "the movie may not stay in step",
                        grouped(route.misses.size()), counted(route.inputs, "frame"), route.misses.front().first));
    }
}

void describe_splice(const Movie& movie, const Splice& splice, const ExportOptions& options, Conversion& made) {
    std::vector<std::size_t> frames(splice.pads.size());
    std::iota(frames.begin(), frames.end(), splice.at);
    if (const std::string kept = movie.other_buttons(frames, splice.mask); !kept.empty()) {
        made.warn("kept from the movie, though the model lacks them: " + kept);
    }
    if (const std::string resets = movie.resets_within(frames.front(), frames.back()); !resets.empty()) {
        made.warn("removed the movie's reset on " + resets);
    }
    check_next_press(movie, splice, made);
    if (movie.format == Format::m64 && movie.from_savestate) {
        made.notes.emplace_back(
            "Mupen finds the savestate by the movie's name, so the copy needs a copy of the .st too");
    }
    const std::size_t end = frames.back() + 1;
    const std::size_t length = movie.pads.size();
    made.notes.push_back(fmt::format("wrote {}: {} with the scenario on frames {}..{}; {}", options.output,
                                     options.into, frames.front(), frames.back(),
                                     end > length ? "it is longer by " + counted(end - length, "frame")
                                                  : counted(length - end, "later frame") + " kept in place"));
}

}  // namespace

Conversion export_movie(const ExportOptions& options, std::span<const Game> games, FramesWithoutCamera without_camera,
                        RealGame* real) {
    const Scenario scenario = CaseReader(games).scenario(options.scenario);
    const Game& game = *scenario.game;
    const Controller& controller = controller_of(game, games, options.camera_yaw);
    const Format format = choose_format(options, game);
    const std::string log = log_of_column(options.camera_yaw);
    if (options.row && log.empty()) {
        throw Error("--row applies only to a CSV file given with --camera-yaw");
    }
    if (scenario.frames() == 0) {
        throw Error(options.scenario + ": it has no inputs to write");
    }
    note_input(log);

    const bool alone = options.into.empty();
    const std::string& name = alone ? options.output : options.into;
    const std::string contents = alone ? blank_movie(format, game, scenario.world) : read_file(name);
    const Movie movie = read_target(name, contents, format, options);
    Conversion made;
    if (!alone && real == nullptr) {
        made.warn(movie.warnings_for(game, name, scenario.world));
    }
    const Route route = make_route(scenario, movie, options, without_camera(scenario), real);
    const Splice splice{options.at, route.pads, InputMap(game).mask()};
    made.outputs = {
        {options.output, FileKind::movie, claim_of(options, format, contents, game), spliced(name, contents, splice)}};

    check_first_press(scenario, movie, route, options.at, made);
    if (movie.has_lag() && real == nullptr) {
        made.warn(fmt::format("each input takes {}, so the movie stays in step only until the game lags",
                              counted(route.step, "video frame")));
    }
    if (controller.aim != nullptr) {
        describe_camera(route, real != nullptr || !options.camera_yaw.empty(), made);
    }
    if (alone) {
        made.notes.push_back(fmt::format(
            "wrote {}, {}. It holds no start: {}", options.output, counted(route.pads.size(), "frame"),
            format == Format::m64 ? "put a savestate of the same name beside it, or splice it into a run with --into"
                                  : "paste its rows into a run, or splice it into one with --into"));
    } else {
        describe_splice(movie, splice, options, made);
    }
    return made;
}

}  // namespace lockstep::movies
