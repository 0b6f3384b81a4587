// The commands that give a verdict on two sides.
#include <array>

#include <fmt/format.h>

#include "commands.hpp"
#include "formats/file.hpp"
#include "formats/number.hpp"
#include "games/files.hpp"
#include "games/games.hpp"
#include "movie_commands.hpp"
#include "report/progress_bar.hpp"
#include "report/reports.hpp"

namespace lockstep::cli {
namespace {

constexpr Value highest_bit = 31;
constexpr Value largest_offset = Value{1} << 53;

ColumnMap parse_map(const std::string& text) {
    const auto refuse = [&] {
        return Error(fmt::format("--map: expected COLUMN=FIELD, or COLUMN:BIT=FIELD with a bit from 0 to {}; found {}",
                                 highest_bit, in_quotes(text)));
    };
    const std::size_t sign = text.rfind('=');
    if (sign == std::string::npos) {
        throw refuse();
    }
    ColumnMap map{.column = column_name(text.substr(0, sign)), .field = column_name(text.substr(sign + 1))};
    const std::size_t colon = text.rfind(':', sign);
    if (const auto bit = parse_integer(text.substr(colon + 1, sign - colon - 1)); bit && colon != std::string::npos) {
        if (*bit < 0 || *bit > highest_bit) {
            throw refuse();
        }
        map.column = column_name(text.substr(0, colon));
        map.bit = static_cast<unsigned>(*bit);
    }
    if (map.column.empty() || map.field.empty()) {
        throw refuse();
    }
    return map;
}

HexFiles parse_hex_files(const std::string& text) {
    // In the order of HexFiles.
    constexpr std::array<std::string_view, 6> names{"", "auto", "original", "port", "both", "none"};
    const auto* const name = std::ranges::find(names, text);
    if (name == names.end()) {
        throw Error("--hex: " + unknown_name("choice", text, {names.begin() + 1, names.end()}));
    }
    return static_cast<HexFiles>(name - names.begin());
}

Value parse_offset(const std::string& text) {
    const auto offset = parse_integer(text.starts_with('+') ? text.substr(1) : text);
    if (!offset || *offset < -largest_offset || *offset > largest_offset) {
        throw Error("--offset: expected a whole number of frames, as in 2 or -1; found " + in_quotes(text));
    }
    return *offset;
}

void require_cases(std::span<const std::string> names) {
    if (names.empty()) {
        throw Error("name the files or folders to test, or a game for the recordings that come with lockstep");
    }
    for (const std::string& name : names) {
        if (name.starts_with(demo_prefix) || movies::format_named_by(name)) {
            throw Error(name + ": a movie is tested against the whole game; give your copy with --original rom:FILE");
        }
    }
}

}  // namespace

Status verify_command(const Context& context) {
    std::vector<std::string> targets;
    std::string original_name;
    std::string port_name = "reference";
    std::string world;
    VerifyRequest request;
    VerifyOptions& options = request.options;
    context.parse({{"targets", "TARGET", "GAME or GAME/ROUTINE; GAME may be a binding file. Default: all", &targets},
                   {"--original", "SIDE", "Default: stub, or reference for any other port", &original_name},
                   side_option("--port", port_name),
                   {"--world", "FILE", "Use this terrain, not generated ones", &world},
                   number_option("--cases", 1, largest_count, "For each routine; for `frame`, frames", options.cases),
                   seed_option(options.seed),
                   {"--save", "DIR", "Keep each failure there, as a case for `test`", into(request.save)},
                   {"--exhaustive",
                    "",
                    "Every input of each routine that has at most 32 bits of them",
                    &options.exhaustive,
                    {.excludes = "--cases"}},
                   {"--checkpoint",
                    "FILE",
                    "Keep the progress there, and resume it if the file exists",
                    into(request.checkpoint),
                    {.needs = "--exhaustive"}},
                   shard_option(options.part)},
                  {Shared::threads, Shared::limits, Shared::allow_skips, Shared::verdict, Shared::force, Shared::report,
                   Shared::json});

    const std::string usual_original = port_name == "reference" ? "stub" : "reference";
    const auto original = context.side(original_name.empty() ? usual_original : original_name);
    const auto port = context.side(port_name);
    BindingFiles bindings;
    const Selection selection = select_routines(targets, world, all_games(), bindings, *original, *port);
    context.warn(selection.warnings);
    context.leniency.require_known(selection.games());

    context.reserve_report();
    if (!request.checkpoint.empty()) {
        context.outputs.reserve(request.checkpoint, FileKind::checkpoint);
    }
    if (!request.save.empty()) {
        context.outputs.reserve_folder(request.save);
    }

    options.threads = context.threads;
    options.world = selection.world;
    options.leniency = context.leniency;
    options.budget = context.budget;
    request.say = [&](std::string_view message) { context.say(message); };
    request.progress = [&](const Routine& routine) {
        const auto bar = std::make_shared<report::ProgressBar>(context.err, routine.is_frame() ? "frames" : "cases");
        return [bar](double fraction, std::uint64_t cases) { bar->update(fraction, cases, ""); };
    };
    const Verification run = verify_all(selection, request);
    if (!run.checks.empty()) {
        if (context.json || run.total().compared != 0) {
            context.out << (context.json ? report::verify_json(run) : report::verify_text(run));
        }
        context.write_report([&] { return report::verify_page(run); });
    }
    const std::vector<std::string> obstacles = run.obstacles();
    context.complain(obstacles);
    if (run.differs() || run.allowances().has_needless_deviation()) {
        return Status::differed;
    }
    return obstacles.empty() ? Status::done : Status::could_not_run;
}

Status test_command(const Context& context) {
    std::vector<std::string> names;
    std::string side_name = "reference";
    std::string junit;
    TestOptions options{.is_recording = is_included_recording};
    MovieArguments movie;
    context.parse(
        {{"paths", "PATH", "Files, folders to search, or a game for the recordings that come with lockstep; or movies",
          &names},
         side_option("--on", side_name),
         {"--each-frame", "", "Restart the side from every recorded row, and group the faults", &options.each_frame},
         {"--update",
          "",
          "Rewrite what fails, and write missing traces, from this side",
          &options.update,
          {.excludes = "--original"}},
         movie.original_option(),
         frames_option("Only these of a movie, from 0; either end may be left out", movie.frames,
                       {.needs = "--original"}),
         movie.lag_option({.needs = "--original"}),
         movie.core_option(),
         {"--junit", "FILE", "Also write the results as JUnit XML", &junit}},
        {Shared::threads, Shared::limits, Shared::allow_skips, Shared::verdict, Shared::force, Shared::report,
         Shared::json});

    if (movie.original.empty()) {
        require_cases(names);
    }
    const std::vector<std::filesystem::path> paths =
        movie.original.empty() ? with_included_recordings(names, options.update)
                               : std::vector<std::filesystem::path>(names.begin(), names.end());
    const auto side = context.side(side_name);
    std::ranges::for_each(paths, note_input);
    if (!junit.empty()) {
        context.outputs.reserve(junit, FileKind::junit);
    }
    context.reserve_report();
    if (!movie.original.empty()) {
        return test_on_movies(names, movie, *side, junit, context);
    }
    options.threads = context.threads;
    options.leniency = context.leniency;
    TestRun run = replay_all(paths, all_games(), *side, options);
    std::vector<std::string> obstacles = options.update ? apply_updates(run, context.outputs) : run.obstacles();
    if (options.update && !obstacles.empty()) {
        context.complain(obstacles);
        context.say("nothing was changed");
        return Status::could_not_run;
    }
    if (run.cases() != 0) {
        context.out << (context.json ? report::test_json(run) : report::test_text(run));
        context.write_report([&] {
            CaseFilmer filmer(all_games(), *side, options);
            return report::test_page(run, filmer, context.leniency);
        });
    }
    return conclude_test(run, std::move(obstacles), junit, context);
}

Status conclude_test(const TestRun& run, std::vector<std::string> obstacles, const std::string& junit,
                     const Context& context) {
    try {
        if (!junit.empty()) {
            context.outputs.write({{.path = junit, .kind = FileKind::junit, .contents = report::test_junit(run)}});
        }
    } catch (const Error& error) {
        obstacles.emplace_back(error.what());
    }
    context.complain(obstacles);
    if (!run.failures.empty() || (run.allowances.has_needless_deviation() && run.errors.empty())) {
        return Status::differed;
    }
    return obstacles.empty() ? Status::done : Status::could_not_run;
}

Status compare_command(const Context& context) {
    std::string original;
    std::string port;
    std::vector<std::string> maps;
    std::string hex;
    CompareOptions options;
    context.parse(
        {file_argument("original", original),
         file_argument("port", port),
         {"--game", "GAME", "Whose types to use. Default: the one that fits the original's header",
          [&](const std::string& name) { options.game = name.empty() ? nullptr : &find_game(name); }},
         {"--map", "COLUMN[:BIT]=FIELD", "Read a column, or one bit of it, under another name", &maps, {.list = true}},
         frames_option("Only these; either end may be left out", options.frames),
         {"--offset", "N", "Pair the original's frame n with the port's n + N",
          [&](const std::string& text) { options.offset = parse_offset(text); }},
         {"--hex{auto}", "",
          "Bare digits are hex in each file that looks it; or say which: --hex=original, port, both or none", &hex}},
        {Shared::verdict, Shared::force, Shared::report, Shared::json});
    std::ranges::transform(maps, std::back_inserter(options.maps), parse_map);
    options.hex = parse_hex_files(hex);
    options.leniency = context.leniency;
    options.film = !context.report.empty();

    note_input(original);
    note_input(port);
    context.reserve_report();
    if (std::error_code absent; std::filesystem::equivalent(original, port, absent)) {
        context.say("warning: both traces are the same file, so agreement shows nothing");
    }
    const TraceComparison comparison = compare_traces(original, port, all_games(), options);
    context.out << (context.json ? report::compare_json : report::compare_text)(comparison,
                                                                                context.leniency.deviations);
    context.write_report([&] { return report::compare_page(comparison, context.leniency); });
    return comparison.difference || comparison.allowances.has_needless_deviation() ? Status::differed : Status::done;
}

}  // namespace lockstep::cli
