// The commands that help in writing a port, a binding or a CPU.
#include <iostream>
#include <sstream>

#include <fmt/format.h>

#include "check/observe.hpp"
#include "check/playback.hpp"
#include "commands.hpp"
#include "formats/frame_range.hpp"
#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "movie_commands.hpp"
#include "report/reports.hpp"
#include "sides/serve.hpp"

namespace lockstep::cli {
namespace {

/// `all`, or numbers and ranges such as `3,10..14`.
std::vector<Range> parse_frames(const std::string& text, std::size_t frames) {
    if (text == "all") {
        return {{1, static_cast<Value>(frames)}};
    }
    std::vector<Range> ranges;
    std::istringstream parts(text + ',');
    for (std::string part; std::getline(parts, part, ',');) {
        const Range range = parse_frame_range("--explain", part);
        if (part.empty() || range.high < 1 || range.low > static_cast<Value>(frames)) {
            throw Error(fmt::format("--explain: expected frames from 1 to {}, as in 12, 10..14,30 or all; found {}",
                                    frames, in_quotes(part)));
        }
        ranges.push_back(range);
    }
    return ranges;
}

void print_explanations(const Scenario& scenario, const std::string& frames, Playback& playback, std::ostream& out) {
    const std::vector<Range> wanted = parse_frames(frames, scenario.frames());
    while (!playback.over()) {
        const auto next = static_cast<Value>(playback.frame() + 1);
        const bool is_wanted = std::ranges::any_of(wanted, [&](const Range& range) { return range.contains(next); });
        const Values before = playback.now().state;
        std::vector<std::string> why;
        playback.step(is_wanted ? &why : nullptr);
        if (is_wanted) {
            out << report::frame_text(*scenario.game, before, playback, why);
        }
    }
}

Status play(const std::string& path, const std::string& side, const std::optional<std::string>& explain,
            const Context& context) {
    const Scenario scenario = CaseReader(all_games()).scenario(path);
    const auto choice = context.side(side);
    const auto player = entered(choice->require(*scenario.game, scenario.game->frame()).player(), scenario.world);
    Playback playback(scenario, *player);
    playback.keep_within_player();
    if (explain) {
        print_explanations(scenario, *explain, playback, context.out);
    } else {
        write_trace(scenario.game->fields, playback, scenario.game->columns(scenario.world),
                    [&](const std::string& lines) { context.out << lines; });
    }
    const Outcome& last = playback.now().outcome;
    if (last.completed()) {
        return Status::done;
    }
    context.out.flush();
    context.say(fmt::format("{}: stopped at frame {}: {}: {}", path, playback.frame(), last.exit, last.cause));
    return Status::stopped_early;
}

}  // namespace

Status list_command(const Context& context) {
    std::string name;
    context.parse({{"target", "TARGET", "GAME or GAME/ROUTINE; GAME may be a binding file", &name}}, {Shared::json});
    BindingFiles drafts(BindingUse::draft);
    const Target target = name.empty() ? Target{} : parse_target(name, all_games(), drafts);
    context.out << (context.json ? report::list_json(all_games(), target) : report::list_text(all_games(), target));
    return Status::done;
}

Status disasm_command(const Context& context) {
    std::string name;
    std::string side_name = "stub";
    std::uint64_t seed = 1;
    context.parse({{"target", "TARGET", "GAME/ROUTINE, FILE.toml or FILE.toml/ROUTINE", &name, {.required = true}},
                   {"--on", "SIDE", "stub or rom:FILE. Default: stub, or a binding file's own code", &side_name},
                   seed_option(seed)},
                  {Shared::json});
    BindingFiles drafts(BindingUse::draft);
    const Target target = parse_target(name, all_games(), drafts);
    const Game& game = *target.game;
    if (target.routine == nullptr ? game.binding_file.empty() : target.routine->is_frame()) {
        throw Error(
            fmt::format("name one routine of {0}, other than frame; `lockstep list {0}` shows them", game.name));
    }
    const auto choice = context.side(side_name);
    std::vector<report::Disassembly> routines;
    for (const Routine& routine : target.routine != nullptr ? std::span(target.routine, 1) : std::span(game.routines)) {
        const Side& side = choice->require(game, routine);
        routines.push_back({&game, &routine, &side, observe(game, routine, side, seed)});
    }
    context.out << (context.json ? report::disasm_json(routines) : report::disasm_text(routines));
    return Status::done;
}

Status serve_command(const Context& context) {
    std::string side = "reference";
    context.parse({side_option("--on", side)}, {Shared::limits});
    serve(*context.side(side), all_games(), std::cin, context.out);
    return Status::done;
}

Status cpu_test_command(const Context& context) {
    std::string file;
    context.parse({file_argument("file", file, "JSON Lines, plain or gzipped")}, {Shared::json});
    const CpuTestResult result = run_cpu_vectors(file);
    context.out << (context.json ? report::cpu_test_json(result) : report::cpu_test_text(result));
    if (result.wrong == 0 && (result.exact == 0 || result.exact < result.refused)) {
        throw Error(file + (result.exact == 0 ? ": nothing was compared: every case was refused"
                                              : ": too little was compared: most cases were refused"));
    }
    return result.wrong == 0 ? Status::done : Status::differed;
}

Status run_command(const Context& context) {
    std::string path;
    std::string side = "reference";
    std::optional<std::string> explain;
    MovieArguments movie;
    std::vector<std::string> watches;
    context.parse({file_argument("file", path, "A scenario; or a movie or demo:NAME, for a whole game"),
                   side_option("--on", side),
                   frames_option("Only these rows of a movie; either end may be left out", movie.frames),
                   {"--watch",
                    "NAME=ADDRESS:TYPE",
                    "Add a value in the whole game's RAM; a symbol will do",
                    &watches,
                    {.list = true}},
                   movie.lag_option(),
                   movie.core_option(""),
                   {"--explain",
                    "FRAMES",
                    "Say why things happened, in place of the trace: 12, 10..14,30 or all",
                    into(explain),
                    {.implied = "all"}}},
                  {Shared::limits});

    if (names_a_movie(path)) {
        if (explain) {
            throw Error(path + ": --explain needs a scenario, which `lockstep import` makes of a movie's frames");
        }
        movie.original = side;
        return run_movie(path, movie, watches, context);
    }
    if (movie.frames || !watches.empty() || !movie.lag.empty() || !movie.core.empty()) {
        throw Error(path +
                    ": --frames, --watch, --lag and --core apply to a movie, and this is no file that holds one");
    }
    try {
        return play(path, side, explain, context);
    } catch (const Skipped& skipped) {
        throw Error(fmt::format("{}: {} skipped it: {}", path, side, skipped.what()));
    }
}

}  // namespace lockstep::cli
