#include <numeric>

#include <fmt/format.h>

#include "commands.hpp"
#include "formats/file.hpp"
#include "formats/movies/inputs.hpp"
#include "formats/movies/state_log.hpp"
#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "movie_notes.hpp"
#include "report/text.hpp"

namespace lockstep::cli {
namespace {

using movies::Format;
using movies::Movie;

struct Miss {
    std::size_t frame;  ///< Of the movie.
    movies::AimedStick stick;
};

/// The scenario as frames of a movie.
struct Route {
    std::size_t step;  ///< How many of them each of the game's frames takes.
    std::vector<movies::Pad> pads;
    std::vector<Miss> misses;
};

Format choose_format(const ExportCommand& command, const Game& game) {
    const std::optional<Format> named = movies::format_named_by(command.output);
    const bool may_be_m64 = game.controller->console == movies::Console::nintendo_64;
    if (named && (*named == Format::bk2 || (*named == Format::m64 && may_be_m64))) {
        return *named;
    }
    throw Error(fmt::format("{}: a movie of {} is written as {}.bk2, and its name must end so", command.output,
                            game.name, may_be_m64 ? ".m64 or " : ""));
}

Movie read_target(const std::string& name, std::string_view contents, Format format, const ExportCommand& command) {
    std::optional<Movie> movie = movies::read_movie(name, contents);
    if (!movie || movie->format != format) {
        throw Error(fmt::format("{}: expected a {} movie, as the output is one; found {}", name, extension_of(format),
                                movie ? "a " + std::string(extension_of(movie->format)) : "no movie"));
    }
    if (command.at > movie->pads.size()) {
        throw Error(fmt::format("--at {}: {} has {}, counted from 0, so --at {} appends to it", command.at, name,
                                counted(movie->pads.size(), "frame"), movie->pads.size()));
    }
    return std::move(*movie);
}

Route make_route(const Scenario& scenario, const Movie& movie, const ExportCommand& command) {
    const Controller& controller = *scenario.game->controller;
    Route route{movie.has_lag() ? controller.video_frames : 1};
    std::vector<std::size_t> frames(scenario.frames());
    for (std::size_t i = 0; i < frames.size(); ++i) {
        frames[i] = command.at + i * route.step;
    }
    const std::vector<std::int16_t> yaws =
        command.camera_yaw.empty() ? std::vector<std::int16_t>()
                                   : movies::camera_yaws(command.camera_yaw, {command.at, command.row}, frames);
    const movies::InputMap map(*scenario.game);
    std::size_t played = 0;
    for (const InputRun& run : scenario.inputs) {
        movies::Pad pad = map.pad_of(run.input);
        for (std::size_t i = 0; i < run.frames; ++i, ++played) {
            if (!yaws.empty()) {
                const movies::AimedStick stick = controller.aim(run.input, yaws[played]);
                pad = {pad.buttons, stick.x, stick.y};
                if (!stick.exact()) {
                    route.misses.push_back({frames[played], stick});
                }
            }
            route.pads.insert(route.pads.end(), route.step, pad);
        }
    }
    return route;
}

/// A button counts as pressed only if it was up on the frame before.
void check_first_press(const Scenario& scenario, const Movie& movie, const Route& route, std::size_t at,
                       const Context& context) {
    const auto held = static_cast<unsigned>(scenario.start[scenario.game->fields.at("held").slot]);
    const unsigned before = at < route.step ? 0 : movie.pads[at - route.step].buttons;
    if (const unsigned lost = route.pads.front().buttons & before & ~held; lost != 0) {
        context.say(
            fmt::format("warning: the scenario begins by pressing {}, which the movie holds already, so the "
                        "game will see no press",
                        button_names(movie.console, lost)));
    }
    if (const unsigned gained = route.pads.front().buttons & held & ~before; gained != 0) {
        context.say(fmt::format("warning: the scenario begins with {} held already, which the game will see as a press",
                                button_names(movie.console, gained)));
    }
}

/// Whether the movie's next frame presses a button depends on the last one that was overwritten.
void check_next_press(const Movie& movie, const movies::Splice& splice, const Context& context) {
    const std::size_t next = splice.at + splice.pads.size();
    if (next >= movie.pads.size()) {
        return;
    }
    const unsigned changed =
        (movie.pads[next - 1].buttons ^ splice.pads.back().buttons) & splice.mask & movie.pads[next].buttons;
    if (const unsigned lost = changed & splice.pads.back().buttons; lost != 0) {
        context.say(fmt::format(
            "warning: the scenario ends with {} held, so the game will not see the movie's press on frame {}",
            button_names(movie.console, lost), next));
    }
    if (const unsigned gained = changed & movie.pads[next - 1].buttons; gained != 0) {
        context.say(fmt::format("warning: the scenario ends with {} up, so the game will see a new press on frame {}",
                                button_names(movie.console, gained), next));
    }
}

std::string fact_of(const Movie& movie, std::string_view name) {
    const auto found = std::ranges::find(movie.facts, name, &Fact::name);
    return found == movie.facts.end() ? "" : found->value;
}

/// Whether the movie is what `export` makes of `base`, at whatever frame. Any other is somebody's work.
bool is_export_of(const Movie& movie, const std::string& base, const Game& game) {
    const std::vector<movies::Pad> before = movies::read_movie("", base).value_or(Movie{}).pads;
    const auto at = static_cast<std::size_t>(std::ranges::mismatch(movie.pads, before).in1 - movie.pads.begin());
    if (at == movie.pads.size()) {
        return false;
    }
    std::size_t end = movie.pads.size();  // A reset after the stretch must stay.
    while (end <= before.size() && movie.pads[end - 1] == before[end - 1]) {
        --end;
    }
    const movies::Splice splice{at, std::span(movie.pads).subspan(at, end - at), movies::InputMap(game).mask()};
    const std::optional<Movie> again = movies::read_movie("", movies::spliced("", base, splice));
    return again && again->pads == movie.pads &&
           std::ranges::equal(again->facts, movie.facts, {}, &Fact::value, &Fact::value);
}

/// Exporting again, with better camera yaws, is the usual way to work.
Claim claim_of(const ExportCommand& command, Format format, const std::string& base, const Game& game) try {
    const std::optional<Movie> earlier = std::filesystem::is_regular_file(command.output)
                                             ? movies::read_movie(command.output, peek_file(command.output))
                                             : std::nullopt;
    const bool is_own =
        earlier && earlier->format == format &&
        (is_export_of(*earlier, base, game) || is_export_of(*earlier, movies::blank_movie(format, game), game));
    return is_own ? Claim::redone : Claim::named;
} catch (const Error&) {
    return Claim::named;
}

void describe_camera(const Route& route, const ExportCommand& command, const Context& context) {
    if (command.camera_yaw.empty()) {
        context.say(
            "warning: the sticks are for the scenario's camera, and the real one moves, so the movie will not "
            "stay in step; --camera-yaw gives the real one's yaw on each frame");
        return;
    }
    context.out << "frame,stick_x,stick_y,yaw_error,magnitude_error\n";
    for (const auto& [frame, stick] : route.misses) {
        context.out << fmt::format("{},{},{},{},{}\n", frame, stick.x, stick.y, stick.yaw_error, stick.magnitude_error);
    }
    context.out.flush();
    if (route.misses.empty()) {
        context.say("every stick gives exactly the intended direction and strength");
    } else {
        context.say(
            fmt::format("warning: no stick is exact on {} of {}, first on frame {}; they have the nearest, and "
                        "the movie may not stay in step",
                        grouped(route.misses.size()), counted(route.pads.size() / route.step, "frame"),
                        route.misses.front().frame));
    }
}

void describe_splice(const Movie& movie, const movies::Splice& splice, const ExportCommand& command,
                     const Context& context) {
    std::vector<std::size_t> frames(splice.pads.size());
    std::iota(frames.begin(), frames.end(), splice.at);
    if (const std::string kept = other_buttons(movie, frames, splice.mask); !kept.empty()) {
        context.say("warning: kept from the movie, though the model lacks them: " + kept);
    }
    if (const std::string resets = resets_within(movie, frames.front(), frames.back()); !resets.empty()) {
        context.say("warning: removed the movie's reset on " + resets);
    }
    check_next_press(movie, splice, context);
    if (movie.format == Format::m64 && fact_of(movie, "start") == "savestate") {
        context.say("Mupen finds the savestate by the movie's name, so the copy needs a copy of the .st too");
    }
    const std::size_t end = frames.back() + 1;
    const std::size_t length = movie.pads.size();
    context.say(fmt::format("wrote {}: {} with the scenario on frames {}..{}; {}", command.output, command.into,
                            frames.front(), frames.back(),
                            end > length ? "it is longer by " + counted(end - length, "frame")
                                         : counted(length - end, "later frame") + " kept in place"));
}

}  // namespace

Status execute(const ExportCommand& command, const Context& context) {
    const Scenario scenario = CaseReader(all_games()).scenario(command.scenario);
    const Game& game = *scenario.game;
    const Controller& controller = controller_of(game, command.camera_yaw);
    const Format format = choose_format(command, game);
    const std::string log = movies::log_of_column(command.camera_yaw);
    if (command.row && log.empty()) {
        throw Error("--row applies only to a CSV file given with --camera-yaw");
    }
    if (scenario.frames() == 0) {
        throw Error(command.scenario + ": it has no inputs to write");
    }
    note_input(log);

    const bool alone = command.into.empty();
    const std::string& name = alone ? command.output : command.into;
    const std::string contents = alone ? movies::blank_movie(format, game) : read_file(name);
    const Movie movie = read_target(name, contents, format, command);
    if (!alone) {
        check_fit(name, movie, game, context);
    }
    const Route route = make_route(scenario, movie, command);
    const movies::Splice splice{command.at, route.pads, movies::InputMap(game).mask()};
    context.outputs.write({{command.output, FileKind::movie, claim_of(command, format, contents, game),
                            movies::spliced(name, contents, splice)}});

    check_first_press(scenario, movie, route, command.at, context);
    if (movie.has_lag()) {
        context.say(fmt::format("warning: each input takes {}, so the movie stays in step only until the game lags",
                                counted(route.step, "video frame")));
    }
    if (controller.aim) {
        describe_camera(route, command, context);
    }
    if (alone) {
        context.say(fmt::format(
            "wrote {}, {}. It holds no start: {}", command.output, counted(route.pads.size(), "frame"),
            format == Format::m64 ? "put a savestate of the same name beside it, or splice it into a run with --into"
                                  : "paste its rows into a run, or splice it into one with --into"));
    } else {
        describe_splice(movie, splice, command, context);
    }
    return Status::done;
}

}  // namespace lockstep::cli
