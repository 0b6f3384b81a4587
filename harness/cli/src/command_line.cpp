// The one file that includes the command-line library.
#include "cli/command_line.hpp"

#include <cmath>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "commands.hpp"
#include "formats/number.hpp"
#include "formats/part.hpp"
#include "model/error.hpp"
#include "model/scenario.hpp"
#include "occupant.hpp"

namespace lockstep::cli {
namespace {

constexpr std::int64_t most_threads = 1024;
constexpr std::int64_t largest_count = std::int64_t{1} << 53;
constexpr std::int64_t longest_timeout = 1'000'000;
constexpr std::int64_t longest_search = 100'000'000;
constexpr const char* sides = "reference, stub, rom:FILE, exec:COMMAND or lib:FILE";

/// CLI11's own numbers would take 010 as eight, and -1 as a huge count.
template <class Store>
void add_number(CLI::App& app, const std::string& name, std::int64_t low, std::int64_t high, const std::string& about,
                Store store) {
    const auto parse = [=](const std::string& text) {
        const auto number = parse_integer(text);
        if (!number || *number < low || *number > high) {
            throw Error(name + ": expected a whole number from " + std::to_string(low) + " to " + std::to_string(high) +
                        ", found " + in_quotes(text));
        }
        store(static_cast<std::uint64_t>(*number));
    };
    app.add_option_function<std::string>(name, parse, about)->type_name("N");
}

void add_shard(CLI::App& app, Part& part) {
    app.add_option_function<std::string>(
           "--shard", [&part](const std::string& text) { part = parse_part(text); },
           "Do only part I of N independent parts, counted from 1")
        ->type_name("I/N");
}

std::pair<std::string, double> parse_tolerance(const std::string& text) {
    const std::size_t sign = std::min(text.find('='), text.size());
    const double amount = parse_all<double>(text.substr(std::min(sign + 1, text.size()))).value_or(-1);
    if (!std::isfinite(amount) || amount < 0) {
        throw Error("--tolerance: expected FIELD=N with N at least 0, as in x=1 or vel_y=0.001; found " +
                    in_quotes(text));
    }
    return {text.substr(0, sign), amount};
}

/// A decimal, or a fraction such as 1/3.
double parse_scale(const std::string& text) {
    const std::size_t slash = std::min(text.find('/'), text.size());
    const double divisor = slash == text.size() ? 1 : parse_all<double>(text.substr(slash + 1)).value_or(0);
    const double scale = parse_all<double>(text.substr(0, slash)).value_or(0) / divisor;
    if (!std::isfinite(scale) || scale <= 0) {
        throw Error("--scale: expected a number above 0, as in 100, 0.5 or 1/3; found " + in_quotes(text));
    }
    return scale;
}

class CommandLine {
public:
    CommandLine(std::ostream& out, std::ostream& err) : context_{out, err, outputs_} {
        app_.set_version_flag("--version", "lockstep " LOCKSTEP_VERSION);
        app_.footer(
            "Examples:\n  lockstep verify\n  lockstep list sonic1\n  lockstep test --help\n\n"
            "Exit status: 0 agreed or done, 1 differed or no route found, 2 could not run, 3 `run` stopped early.");
        app_.require_subcommand(1);
        add_verify();
        add_run();
        add_test();
        add_compare();
        add_search();
        add_serve();
        add_scan();
        add_plot();
        add_list();
        add_disasm();
        add_inspect();
        add_import();
        add_export();
        add_cpu_test();
    }

    Status run(std::vector<std::string> arguments) {
        // Known before the parse, so that a mistake in the command line gets the same status.
        bisecting_ = std::ranges::count(arguments, "--bisect") != 0;
        try {
            require_known_command(arguments);
            remove_stale_results(arguments);
            std::ranges::reverse(arguments);
            app_.parse(arguments);
        } catch (const CLI::Success& success) {
            app_.exit(success, context_.out, context_.err);
        } catch (const CLI::ExtrasError&) {
            return refuse(unexpected_argument());
        } catch (const CLI::ParseError& error) {
            return refuse(error.what() + std::string("; --help says more"));
        } catch (const Error& error) {
            return refuse(error.what());
        } catch (const std::bad_alloc&) {
            return refuse(
                "out of memory; fewer --threads need less. Under `ulimit -v`, each emulated 68000 or VR4300 reserves 1 "
                "or 2 GiB of addresses");
        } catch (const std::filesystem::filesystem_error& error) {
            return refuse(error.path1().empty() ? error.what()
                                                : error.path1().string() + ": " + error.code().message());
        } catch (const std::exception& error) {
            return refuse(std::string("unexpected error: ") + error.what());
        }
        if (status_ == Status::could_not_run && bisecting_) {
            status_ = Status::untestable;
        }
        return context_.out.flush() ? status_ : refuse("cannot write to standard output");
    }

private:
    Status refuse(std::string_view message) const {
        context_.out.flush();
        context_.say(message);
        return bisecting_ ? Status::untestable : Status::could_not_run;
    }

    /// Before the parse, since a mistake in the command line must not leave an earlier run's verdict either.
    void remove_stale_results(const std::vector<std::string>& arguments) const {
        const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
        if (arguments.empty() || arguments[0].starts_with('-') || std::ranges::any_of(arguments, is_help)) {
            return;
        }
        const CLI::App* command = app_.get_subcommand(arguments[0]);
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const std::size_t sign = arguments[i].find('=');
            const std::string option = arguments[i].substr(0, sign);
            if ((option == "--junit" || option == "--report") && command->get_option_no_throw(option) != nullptr &&
                (sign != std::string::npos || i + 1 < arguments.size())) {
                outputs_.remove_stale(sign != std::string::npos ? arguments[i].substr(sign + 1) : arguments[i + 1],
                                      option == "--junit" ? FileKind::junit : FileKind::page);
            }
        }
    }

    void require_known_command(const std::vector<std::string>& arguments) const {
        std::vector<std::string_view> names;
        for (const CLI::App* command : app_.get_subcommands({})) {
            names.emplace_back(command->get_name());
        }
        if (!arguments.empty() && !arguments[0].starts_with('-') && std::ranges::count(names, arguments[0]) == 0) {
            throw Error(unknown_name("command", arguments[0], names));
        }
    }

    std::string unexpected_argument() const {
        const std::string extra = app_.remaining(true).front();
        if (!extra.starts_with('-') || app_.get_subcommands().empty()) {
            return "unexpected argument " + in_quotes(extra) + "; --help says more";
        }
        std::vector<std::string> options;
        for (const CLI::Option* option : app_.get_subcommands().front()->get_options()) {
            if (option->nonpositional()) {
                options.push_back(option->get_name());
            }
        }
        return unknown_name("option", extra.substr(0, extra.find('=')), {options.begin(), options.end()});
    }

    template <class Command>
    std::pair<CLI::App&, Command&> add_command(const std::string& name, const std::string& about,
                                               std::initializer_list<const char*> examples) {
        std::string footer = "Examples:";
        for (const char* example : examples) {
            footer += "\n  lockstep " + name + " " + example;
        }
        const auto command = std::make_shared<Command>();
        CLI::App* app = app_.add_subcommand(name, about);
        app->footer(footer)->callback([this, command] { status_ = execute(*command, context_); });
        return {*app, *command};
    }

    void add_json(CLI::App& app) { app.add_flag("--json", context_.json, "Print one JSON object"); }

    void add_force(CLI::App& app) {
        app.add_flag("--force", outputs_.force, "Let an output replace any file but an input or a ROM");
    }

    void add_report(CLI::App& app) {
        add_force(app);
        app.add_option("--report", context_.report, "Also write the result as one HTML page")->type_name("FILE");
    }

    void add_threads(CLI::App& app) {
        add_number(app, "--threads", 1, most_threads, "Default: one a core. The result is the same",
                   [this](std::uint64_t threads) { context_.threads = static_cast<unsigned>(threads); });
    }

    void add_limits(CLI::App& app) {
        add_number(app, "--budget", 1, largest_count,
                   "Instructions that a call may take on an emulated CPU. Default: " + std::to_string(context_.budget),
                   [this](std::uint64_t budget) { context_.budget = budget; });
        add_number(app, "--timeout", 1, longest_timeout,
                   "Seconds that a port may take over a request. Default: " + std::to_string(context_.deadline.count()),
                   [this](std::uint64_t seconds) { context_.deadline = std::chrono::seconds(seconds); });
    }

    /// The options of every command that gives a verdict.
    void add_verdict_options(CLI::App& app) {
        Leniency& leniency = context_.leniency;
        const auto add_list = [&app](const char* name, const char* about, const std::function<void(std::string)>& add) {
            return app.add_option(name)->description(about)->each(add)->take_all()->delimiter(',');
        };
        add_list("--ignore", "Leave a field out of the comparison", [&](const std::string& field) {
            leniency.ignored.insert(field);
        })->type_name("FIELD");
        add_list("--tolerance", "Let a field differ by up to N; the verdict is then `close`",
                 [&](const std::string& text) { leniency.tolerances.insert(parse_tolerance(text)); })
            ->type_name("FIELD=N");
        app.add_option_function<std::string>(
               "--deviations", [&](const std::string& path) { leniency.deviations = read_deviations(path); },
               "Known deviations, each with its reason")
            ->type_name("FILE");
        app.add_flag("--bisect")->description("Exit with 125 in place of 2, for `git bisect run`");
        add_report(app);
        add_json(app);
    }

    void add_allow_skips(CLI::App& app) {
        app.add_flag("--allow-skips", context_.leniency.allow_skips,
                     "Pass even if most cases were skipped or set apart");
    }

    static void add_side(CLI::App& app, std::string& side) {
        app.add_option("--on", side, sides + std::string(". Default: reference"))->type_name("SIDE");
    }

    void add_verify() {
        const auto added = add_command<VerifyCommand>(
            "verify", "Run generated cases on two sides and compare them",
            {"sonic1/jump --cases 1000", R"(sonic1 --port "exec:node adapter.js" --report port.html)",
             "sonic1 --original rom:sonic.bin"});
        CLI::App& app = added.first;
        VerifyCommand& command = added.second;
        app.add_option("targets", command.targets, "GAME or GAME/ROUTINE; GAME may be a binding file. Default: all")
            ->type_name("TARGET");
        app.add_option("--original", command.original, "Default: stub, or reference for any other port")
            ->type_name("SIDE");
        app.add_option("--port", command.port, sides + std::string(". Default: reference"))->type_name("SIDE");
        app.add_option("--world", command.world, "Use this terrain, not generated ones")->type_name("FILE");
        add_number(app, "--cases", 1, largest_count, "For each routine; for `frame`, frames",
                   [&command](std::uint64_t cases) { command.cases = cases; });
        add_number(app, "--seed", 0, std::numeric_limits<std::int64_t>::max(), "Default: 1",
                   [&command](std::uint64_t seed) { command.seed = seed; });
        app.add_option("--save", command.save, "Keep each failure there, as a case for `test`")->type_name("DIR");
        CLI::Option* exhaustive = app.add_flag("--exhaustive", command.exhaustive,
                                               "Every input of each routine that has at most 32 bits of them")
                                      ->excludes("--cases");
        app.add_option("--checkpoint", command.checkpoint, "Keep the progress there, and resume it if the file exists")
            ->needs(exhaustive)
            ->type_name("FILE");
        add_shard(app, command.part);
        add_threads(app);
        add_limits(app);
        add_allow_skips(app);
        add_verdict_options(app);
    }

    void add_run() {
        const auto [app, command] = add_command<RunCommand>("run", "Play a scenario and print its trace",
                                                            {"jump.json", "jump.json --explain 3..5"});
        app.add_option("scenario", command.scenario)->required()->type_name("FILE");
        add_side(app, command.side);
        app.add_option("--explain", command.explain,
                       "Say why things happened, in place of the trace: 12, 10..14,30 or all")
            ->expected(0, 1)
            ->default_str("all")
            ->type_name("FRAMES");
        add_limits(app);
    }

    void add_test() {
        const auto [app, command] = add_command<TestCommand>(
            "test", "Replay scenarios against their traces, and saved calls",
            {R"(sonic1 --on "exec:node adapter.js" --allow-skips)", "physics --update", "physics --junit results.xml"});
        app.add_option("paths", command.paths,
                       "Files, folders to search, or a game for the recordings that come with lockstep")
            ->required()
            ->type_name("PATH");
        add_side(app, command.side);
        app.add_flag("--each-frame", command.each_frame,
                     "Restart the side from every recorded row, and group the faults");
        app.add_flag("--update", command.update, "Rewrite what fails, and write missing traces, from this side");
        app.add_option("--junit", command.junit, "Also write the results as JUnit XML")->type_name("FILE");
        add_threads(app);
        add_limits(app);
        add_allow_skips(app);
        add_verdict_options(app);
    }

    void add_compare() {
        const auto [app, command] =
            add_command<CompareCommand>("compare", "Find where two logs, in CSV or JSON, first differ",
                                        {"original.csv port.csv --game sonic1 --report compare.html"});
        app.add_option("original", command.original)->required()->type_name("FILE");
        app.add_option("port", command.port)->required()->type_name("FILE");
        app.add_option("--game", command.game, "Whose types to use. Default: the one that fits the original's header")
            ->type_name("GAME");
        app.add_option("--map", command.maps, "Read a column, or one bit of it, under another name")
            ->allow_extra_args(false)
            ->delimiter(',')
            ->type_name("COLUMN[:BIT]=FIELD");
        app.add_option("--frames", command.frames, "Only these; either end may be left out")->type_name("A..B");
        app.add_option("--offset", command.offset, "Pair the original's frame n with the port's n + N")->type_name("N");
        app.add_flag(
            "--hex{auto}", command.hex,
            "Bare digits are hex in each file that looks it; or say which: --hex=original, port, both or none");
        add_verdict_options(app);
    }

    void add_search() {
        const auto added =
            add_command<SearchCommand>("search", "Find inputs that lead to a goal",
                                       {"jump.json --goal 'x > 1000 and y_speed > 0' --seconds 10 -o route.json"});
        CLI::App& app = added.first;
        SearchCommand& command = added.second;
        search::Options& options = command.options;
        const auto add_text = [&app](const char* name, std::optional<std::string>& text, const char* about) {
            return app.add_option_function<std::string>(
                name, [&text](const std::string& given) { text = given; }, about);
        };
        app.add_option("scenario", command.scenario, "A scenario, or a world")->required()->type_name("FILE");
        app.add_option("-o,--output", command.output, "The longer scenario to write")->required()->type_name("FILE");
        add_text("--goal", options.goal, "As in: forward_vel < -200 and y > 500")->type_name("EXPRESSION");
        add_text("--maximize", options.maximize, "Among the states that meet the goal, if any")->type_name("FIELD");
        add_text("--minimize", options.minimize, "Likewise")->type_name("FIELD");
        add_number(app, "--from", 0, most_frames, "Go on from this frame of the scenario. Default: its last",
                   [&command](std::uint64_t frame) { command.from = frame; });
        add_text("--moves", options.moves, "As in: left|right?+a?,down. Default: the game's")->type_name("LIST");
        add_text("--bins", options.bins, "As in: x/16,y/16,in_air. Default: the game's")->type_name("LIST");
        add_text("--progress", options.progress, "Prefer states that are near to meeting this, not the goal")
            ->type_name("EXPRESSION");
        app.add_option_function<std::string>(
               "--method", [&options](const std::string& name) { options.method = search::parse_method(name); },
               "breadth-first, best-first or scattershot. Default: all, in turns")
            ->type_name("NAME");
        add_number(app, "--frames", 1, most_frames, "The most that a route may add. Default: 10000",
                   [&options](std::uint64_t frames) { options.frames = frames; });
        add_number(app, "--seconds", 1, longest_search, "Stop after this long. Default: 60, unless --steps is given",
                   [&options](std::uint64_t seconds) { options.seconds = std::chrono::seconds(seconds); });
        add_number(app, "--steps", 1, largest_count, "Stop after playing this many frames in all, which is repeatable",
                   [&options](std::uint64_t steps) { options.steps = steps; });
        app.add_option_function<std::string>(
               "--memory", [&options](const std::string& size) { options.memory = search::parse_memory(size); },
               "For the states that it keeps, as in 512M or 8G. Default: 2G")
            ->type_name("SIZE");
        app.add_option("--checkpoint", options.checkpoint, "Keep the search there, and resume it if the file exists")
            ->type_name("FILE");
        app.add_option("--confirm", command.confirm, "Replay the result there too: rom:FILE, exec:COMMAND or lib:FILE")
            ->type_name("SIDE");
        add_number(app, "--seed", 0, std::numeric_limits<std::int64_t>::max(), "Default: 1",
                   [&options](std::uint64_t seed) { options.seed = seed; });
        add_shard(app, options.part);
        add_threads(app);
        add_limits(app);
        add_report(app);
        add_json(app);
    }

    void add_serve() {
        const auto [app, command] =
            add_command<ServeCommand>("serve", "Answer the port protocol on standard input and output", {"--on stub"});
        add_side(app, command.side);
        add_limits(app);
    }

    void add_scan() {
        const auto [app, command] =
            add_command<ScanCommand>("scan", "List every pedro spot or invisible wall of a Super Mario 64 world",
                                     {"pedro level.json --save spots --report spots.html"});
        app.add_option("what", command.subject, "pedro or invisible-walls")->required()->type_name("WHAT");
        app.add_option("world", command.world)->required()->type_name("FILE");
        app.add_flag("--brute-force", command.brute_force, "Ask the game about every column. The result is the same");
        app.add_option("--sweep", command.sweeps, "Scan each pose of an object's x, y, z, pitch, yaw or roll")
            ->allow_extra_args(false)
            ->type_name("OBJECT.yaw=A..B:STEP");
        app.add_option("--confirm", command.confirm, "Check each witness on stub, rom:FILE, exec:COMMAND or lib:FILE")
            ->type_name("SIDE");
        app.add_option("--save", command.save, "Write a scenario there for each edge and hover spot")->type_name("DIR");
        add_shard(app, command.part);
        add_threads(app);
        add_limits(app);
        add_report(app);
        add_json(app);
    }

    void add_plot() {
        const auto [app, command] =
            add_command<PlotCommand>("plot", "Draw scenarios' paths over their terrain, or fields over time",
                                     {"jump.json -o jump.svg", "jump.json --fields y,y_speed -o speeds.svg"});
        app.add_option("scenarios", command.scenarios)->required()->type_name("FILE");
        app.add_option("-o,--output", command.output, "The SVG picture to write")->required()->type_name("FILE");
        app.add_option("--fields", command.fields, "Draw these over time, in place of the path")
            ->allow_extra_args(false)
            ->delimiter(',')
            ->type_name("FIELD");
        app.add_option("--on", command.sides, sides + std::string(". Repeat it to draw several. Default: reference"))
            ->allow_extra_args(false)
            ->type_name("SIDE");
        app.add_option("--frames", command.frames, "Only these; either end may be left out")->type_name("A..B");
        app.add_option("--view", command.view, "Of a 3D world: side or top. Default: the one that shows more")
            ->type_name("VIEW");
        add_force(app);
        add_limits(app);
    }

    void add_list() {
        const auto [app, command] = add_command<ListCommand>(
            "list", "Show the games, their routines, and a routine's fields", {"sonic1/object_fall"});
        app.add_option("target", command.target, "GAME or GAME/ROUTINE; GAME may be a binding file")
            ->type_name("TARGET");
        add_json(app);
    }

    void add_disasm() {
        const auto added = add_command<DisasmCommand>("disasm", "Show a routine's code, and what it reads and writes",
                                                      {"sonic1/jump"});
        CLI::App& app = added.first;
        DisasmCommand& command = added.second;
        app.add_option("target", command.target, "GAME/ROUTINE, FILE.toml or FILE.toml/ROUTINE")
            ->required()
            ->type_name("TARGET");
        app.add_option("--on", command.side, "stub or rom:FILE. Default: stub, or a binding file's own code")
            ->type_name("SIDE");
        add_number(app, "--seed", 0, std::numeric_limits<std::int64_t>::max(), "Default: 1",
                   [&command](std::uint64_t seed) { command.seed = seed; });
        add_json(app);
    }

    void add_inspect() {
        const auto [app, command] =
            add_command<InspectCommand>("inspect", "Say what a file is", {"jump.json", "run.m64 --json"});
        app.add_option("file", command.file)->required()->type_name("FILE");
        add_json(app);
    }

    /// The options that `import` and `export` share.
    static void add_log_options(CLI::App& app, std::string& camera_yaw, std::optional<std::size_t>& row) {
        app.add_option("--camera-yaw", camera_yaw, "The game's real camera: one yaw, or a CSV column of them")
            ->type_name("N|FILE[:COLUMN]");
        add_number(app, "--row", 0, largest_count, "The CSV row of the first frame. Default: that frame's number",
                   [&row](std::uint64_t number) { row = number; });
    }

    void add_import() {
        const auto [app, command] = add_command<ImportCommand>(
            "import", "Make a world from a ROM or a mesh, a scenario from a movie, or a test from an OpenGGF trace",
            {"sonic.bin --level ghz1 -o ghz1.json", "level.obj -o imported.json",
             "run.bk2 --frames 841..1020 --world ghz1.json --start x=80,y=944,angle=252 -o opening.json",
             "run.m64 --frames 900..990 --world level.json --start log.csv --camera-yaw log.csv -o climb.json"});
        app.add_option("file", command.file)->required()->type_name("FILE");
        app.add_option("-o,--output", command.output, "The world or scenario to write")->required()->type_name("FILE");
        app.add_option("--level", command.level,
                       "Which level of a ROM, as `inspect` lists them; or which array of a collision.inc.c")
            ->type_name("NAME");
        app.add_option_function<std::string>(
               "--scale", [&scale = command.scale](const std::string& text) { scale = parse_scale(text); },
               "Multiply a mesh's coordinates first. Mario is 160 units tall")
            ->type_name("N");
        app.add_option("--world", command.world, "The terrain of a movie or a trace")->type_name("FILE");
        app.add_option("--frames", command.frames,
                       "Only these of a movie or a trace, from 0; either end may be left out")
            ->type_name("A..B");
        app.add_option("--start", command.start, "The state before a movie's first frame: values, a CSV row, or both")
            ->allow_extra_args(false)
            ->type_name("FIELD=VALUE,...|FILE");
        app.add_option("--lag", command.lag, "Drop the frames of a .bk2 or .gmv that a CSV column marks as lag")
            ->type_name("FILE[:COLUMN]");
        add_log_options(app, command.camera_yaw, command.row);
        add_force(app);
    }

    void add_export() {
        const auto added = add_command<ExportCommand>(
            "export", "Write a scenario's inputs as a movie, or into one",
            {"jump.json -o jump.bk2", "route.json --into run.m64 --at 900 --camera-yaw log.csv -o faster.m64"});
        CLI::App& app = added.first;
        ExportCommand& command = added.second;
        app.add_option("scenario", command.scenario)->required()->type_name("FILE");
        app.add_option("-o,--output", command.output, "The .bk2 or .m64 to write")->required()->type_name("FILE");
        CLI::Option* into = app.add_option("--into", command.into,
                                           "Write a copy of this movie, with the inputs over some of its frames")
                                ->type_name("FILE");
        add_number(app, "--at", 0, most_frames, "The first of those frames, from 0",
                   [&command](std::uint64_t frame) { command.at = frame; });
        into->needs(app.get_option("--at")->needs(into));
        add_log_options(app, command.camera_yaw, command.row);
        add_force(app);
    }

    void add_cpu_test() {
        const auto [app, command] = add_command<CpuTestCommand>(
            "cpu-test", "Hold an emulated CPU to single-instruction vectors", {"z80.jsonl.gz"});
        app.add_option("file", command.file, "JSON Lines, plain or gzipped")->required()->type_name("FILE");
        add_json(app);
    }

    CLI::App app_{"Checks that a port of a game's physics does exactly what the original machine code does.",
                  "lockstep"};
    Outputs outputs_{identify};
    Context context_;
    Status status_ = Status::done;
    bool bisecting_ = false;
};

}  // namespace

int run(std::vector<std::string> arguments, std::ostream& out, std::ostream& err) {
    return static_cast<int>(CommandLine(out, err).run(std::move(arguments)));
}

}  // namespace lockstep::cli
