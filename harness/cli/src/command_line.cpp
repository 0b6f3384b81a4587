// The list of commands, and the one file that includes the command-line library.
#include "cli/command_line.hpp"

#include <cmath>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "commands.hpp"
#include "formats/number.hpp"
#include "games/files.hpp"

namespace lockstep::cli {
namespace {

struct Command {
    std::string name;
    Status (*run)(const Context&);
    std::string about;
    std::vector<std::string> examples;
};

std::vector<Command> all_commands() {
    return {
        {"verify",
         verify_command,
         "Run generated cases on two sides and compare them",
         {"sonic1/jump --cases 1000", R"(sonic1 --port "exec:node adapter.js" --report port.html)",
          "sonic1 --original rom:sonic.bin"}},
        {"run",
         run_command,
         "Play a scenario, or a movie in the whole game, and print its trace",
         {"jump.json", "jump.json --explain 3..5",
          "120-star.m64 --on rom:sm64.z64 --frames 1650..1690 --watch gGlobalTimer"}},
        {"test",
         test_command,
         "Replay scenarios against their traces, saved calls, and movies against the whole game",
         {R"(sonic1 --on "exec:node adapter.js" --allow-skips)", "physics --update", "physics --junit results.xml",
          "120-star.m64 --original rom:sm64.z64 --frames ..3000 --report run.html"}},
        {"compare",
         compare_command,
         "Find where two logs, in CSV or JSON, first differ",
         {"original.csv port.csv --game sonic1 --report compare.html"}},
        {"search",
         search_command,
         "Find inputs that lead to a goal",
         {"jump.json --goal 'x > 1000 and y_speed > 0' --seconds 10 -o route.json"}},
        {"serve", serve_command, "Answer the port protocol on standard input and output", {"--on stub"}},
        {"scan",
         scan_command,
         "List every pedro spot or invisible wall of a Super Mario 64 world",
         {"pedro level.json --save spots --report spots.html"}},
        {"plot",
         plot_command,
         "Draw scenarios' paths over their terrain, or fields over time",
         {"jump.json -o jump.svg", "jump.json --fields y,y_speed -o speeds.svg"}},
        {"list", list_command, "Show the games, their routines, and a routine's fields", {"sonic1/object_fall"}},
        {"disasm", disasm_command, "Show a routine's code, and what it reads and writes", {"sonic1/jump"}},
        {"inspect", inspect_command, "Say what a file is", {"jump.json", "run.m64 --json"}},
        {"import",
         import_command,
         "Make a world from a ROM or a mesh, a scenario from a movie, or a test from an OpenGGF trace",
         {"sonic.bin --level ghz1 -o ghz1.json", "level.obj -o imported.json",
          "run.bk2 --frames 841..1020 --world ghz1.json --start x=80,y=944,angle=252 -o opening.json",
          "120-star.m64 --original rom:sm64.z64 --frames 1650..1690 -o climb.json"}},
        {"export",
         export_command,
         "Write a scenario's inputs as a movie, or into one",
         {"jump.json -o jump.bk2", "route.json --into 120-star.m64 --at 1650 --original rom:sm64.z64 -o faster.m64"}},
        {"cpu-test", cpu_test_command, "Hold an emulated CPU to single-instruction vectors", {"z80.jsonl.gz"}},
    };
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

std::vector<Option> verdict_options(Leniency& leniency) {
    return {{"--ignore",
             "FIELD",
             "Leave a field out of the comparison",
             [&](const std::string& field) { leniency.ignored.insert(field); },
             {.list = true}},
            {"--tolerance",
             "FIELD=N",
             "Let a field differ by up to N; the verdict is then `close`",
             [&](const std::string& text) { leniency.tolerances.insert(parse_tolerance(text)); },
             {.list = true}},
            {"--deviations", "FILE", "Known deviations, each with its reason",
             [&](const std::string& path) { leniency.deviations = read_deviations(path); }},
            {"--bisect", "", "Exit with 125 in place of 2, for `git bisect run`", Option::Reader()}};
}

std::vector<Option> shared_options(Shared shared, Context& context) {
    constexpr std::int64_t most_threads = 1024;
    constexpr std::int64_t longest_timeout = 1'000'000;
    switch (shared) {
        case Shared::threads:
            return {number_option("--threads", 1, most_threads, "Default: one a core. The result is the same",
                                  context.threads)};
        case Shared::limits:
            return {number_option("--budget", 1, largest_count,
                                  "Instructions that a call may take on an emulated CPU. Default: " +
                                      std::to_string(context.budget),
                                  context.budget),
                    number_option("--timeout", 1, longest_timeout,
                                  "Seconds that a port may take over a request. Default: " +
                                      std::to_string(context.deadline.count()),
                                  context.deadline)};
        case Shared::allow_skips:
            return {{"--allow-skips", "", "Pass even if most cases were skipped or set apart",
                     &context.leniency.allow_skips}};
        case Shared::verdict: return verdict_options(context.leniency);
        case Shared::force:
            return {{"--force", "", "Let an output replace any file but an input or a ROM", &context.outputs.force}};
        case Shared::report: return {{"--report", "FILE", "Also write the result as one HTML page", &context.report}};
        case Shared::json: break;
    }
    return {{"--json", "", "Print one JSON object", &context.json}};
}

CLI::Option* add_target(CLI::App& app, const Option& option) {
    const std::string& name = option.name;
    if (const auto* flag = std::get_if<bool*>(&option.target)) {
        return app.add_flag(name, **flag);
    }
    if (const auto* text = std::get_if<std::string*>(&option.target)) {
        return option.value.empty() ? app.add_flag(name, **text) : app.add_option(name, **text);
    }
    if (const auto* texts = std::get_if<std::vector<std::string>*>(&option.target)) {
        return app.add_option(name, **texts)->allow_extra_args(!name.starts_with('-'));
    }
    const auto& reader = std::get<Option::Reader>(option.target);
    if (option.value.empty()) {
        return app.add_flag(name);
    }
    return option.rules.list ? app.add_option(name)->each(reader)->take_all() : app.add_option_function(name, reader);
}

void add_options(CLI::App& app, const std::vector<Option>& options) {
    for (const Option& option : options) {
        CLI::Option* added = add_target(app, option)->description(option.about)->required(option.rules.required);
        added->type_name(option.value)->delimiter(option.rules.list ? ',' : '\0');
        if (!option.rules.implied.empty()) {
            added->expected(0, 1)->default_str(option.rules.implied);
        }
    }
    for (const Option& option : options) {
        if (!option.rules.needs.empty()) {
            app.get_option(option.name)->needs(option.rules.needs);
        }
        if (!option.rules.excludes.empty()) {
            app.get_option(option.name)->excludes(option.rules.excludes);
        }
    }
}

class CommandLine {
public:
    CommandLine(std::vector<std::string> arguments, std::ostream& out, std::ostream& err)
        : arguments_(std::move(arguments)), context_{out, err, outputs_} {
        app_.set_version_flag("--version", "lockstep " LOCKSTEP_VERSION);
        app_.footer(
            "Examples:\n  lockstep verify\n  lockstep list sonic1\n  lockstep test --help\n\n"
            "Exit status: 0 agreed or done, 1 differed or no route found, 2 could not run, 3 `run` stopped early.");
        app_.require_subcommand(1);
        for (const Command& command : commands_) {
            std::string footer = "Examples:";
            for (const std::string& example : command.examples) {
                footer += "\n  lockstep " + command.name + " " + example;
            }
            app_.add_subcommand(command.name, command.about)->footer(footer);
        }
    }

    Status run() {
        Status status = Status::done;
        try {
            status = run_named_command();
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
        status = status == Status::could_not_run ? failure() : status;
        return context_.out.flush() ? status : refuse("cannot write to standard output");
    }

private:
    bool is_given(std::string_view word) const { return std::ranges::count(arguments_, word) != 0; }

    /// It does not rest on the parse, so that a mistake in the command line gets the same status.
    Status failure() const { return is_given("--bisect") ? Status::untestable : Status::could_not_run; }

    Status refuse(std::string_view message) const {
        context_.out.flush();
        context_.say(message);
        return failure();
    }

    Status run_named_command() {
        for (const std::string& word : arguments_) {
            if (const auto command = std::ranges::find(commands_, word, &Command::name); command != commands_.end()) {
                context_.parse = [&](std::vector<Option> options, const std::vector<Shared>& shared) {
                    for (const Shared group : shared) {
                        std::ranges::move(shared_options(group, context_), std::back_inserter(options));
                    }
                    CLI::App& app = *app_.get_subcommand(word);
                    add_options(app, options);
                    remove_stale_results(app);
                    parse();
                };
                return command->run(context_);
            }
            if (!arguments_[0].starts_with('-')) {
                throw Error(unknown_name("command", word, names_of(commands_)));
            }
        }
        parse();  // With no command, it is --help, --version or a mistake, and each of those throws.
        return Status::done;
    }

    void parse() { app_.parse(std::vector(arguments_.rbegin(), arguments_.rend())); }

    /// Before the parse, since a mistake in the command line must not leave an earlier run's verdict either.
    void remove_stale_results(const CLI::App& command) const {
        if (arguments_[0].starts_with('-') || is_given("--help") || is_given("-h")) {
            return;
        }
        for (std::size_t i = 0; i < arguments_.size(); ++i) {
            const std::size_t sign = arguments_[i].find('=');
            const std::string option = arguments_[i].substr(0, sign);
            if ((option == "--junit" || option == "--report") && command.get_option_no_throw(option) != nullptr &&
                (sign != std::string::npos || i + 1 < arguments_.size())) {
                outputs_.remove_stale(sign != std::string::npos ? arguments_[i].substr(sign + 1) : arguments_[i + 1],
                                      option == "--junit" ? FileKind::junit : FileKind::page);
            }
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

    std::vector<std::string> arguments_;
    std::vector<Command> commands_ = all_commands();
    CLI::App app_{"Checks that a port of a game's physics does exactly what the original machine code does.",
                  "lockstep"};
    Outputs outputs_{identify};
    Context context_;
};

}  // namespace

int run(std::vector<std::string> arguments, std::ostream& out, std::ostream& err) {
    return static_cast<int>(CommandLine(std::move(arguments), out, err).run());
}

}  // namespace lockstep::cli
