// The commands that look for routes and for glitches.
#include <fmt/format.h>

#include "commands.hpp"
#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "report/progress_bar.hpp"
#include "report/reports.hpp"
#include "report/scan_report.hpp"
#include "report/text.hpp"

namespace lockstep::cli {

Status search_command(const Context& context) {
    constexpr std::int64_t longest_search = 100'000'000;
    std::string scenario;
    std::string output;
    std::string confirm;
    search::Options options;
    context.parse(
        {file_argument("scenario", scenario, "A scenario, or a world"),
         output_option("The longer scenario to write", output),
         {"--goal", "EXPRESSION", "As in: forward_vel < -200 and y > 500", into(options.goal)},
         {"--maximize", "FIELD", "Among the states that meet the goal, if any", into(options.maximize)},
         {"--minimize", "FIELD", "Likewise", into(options.minimize)},
         number_option("--from", 0, most_frames, "Go on from this frame of the scenario. Default: its last",
                       options.from),
         {"--moves", "LIST", "As in: left|right?+a?,down. Default: the game's", into(options.moves)},
         {"--bins", "LIST", "As in: x/16,y/16,in_air. Default: the game's", into(options.bins)},
         {"--progress", "EXPRESSION", "Prefer states that are near to meeting this, not the goal",
          into(options.progress)},
         {"--method", "NAME", "breadth-first, best-first or scattershot. Default: all, in turns",
          [&](const std::string& name) { options.method = search::parse_method(name); }},
         number_option("--frames", 1, most_frames, "The most that a route may add. Default: 10000", options.frames),
         number_option("--seconds", 1, longest_search, "Stop after this long. Default: 60, unless --steps is given",
                       options.seconds),
         number_option("--steps", 1, largest_count, "Stop after playing this many frames in all, which is repeatable",
                       options.steps),
         {"--memory", "SIZE", "For the states that it keeps, as in 512M or 8G. Default: 2G",
          [&](const std::string& size) { options.memory = search::parse_memory(size); }},
         {"--checkpoint", "FILE", "Keep the search there, and resume it if the file exists", &options.checkpoint},
         {"--confirm", "SIDE", "Replay the result there too: rom:FILE, exec:COMMAND or lib:FILE", &confirm},
         seed_option(options.seed),
         shard_option(options.part)},
        {Shared::threads, Shared::limits, Shared::force, Shared::report, Shared::json});

    search::Request request{.scenario_file = scenario,
                            .scenario = CaseReader(all_games()).beginning(scenario, JsonDocument(scenario).root()),
                            .options = options,
                            .threads = context.threads,
                            .output = output,
                            .outputs = context.outputs,
                            .games = all_games()};
    const auto choice = confirm.empty() ? nullptr : context.side(confirm);
    if (choice) {
        request.confirm = &choice->require(*request.scenario.game, request.scenario.game->frame());
        if (request.confirm->is_reference()) {
            context.say("warning: the search itself plays on the reference, so its agreement shows nothing");
        }
    }
    context.reserve_report();

    std::optional<report::ProgressBar> bar;  // Its rate leaves out the reading of a checkpoint.
    request.on_progress = [&](const search::Progress& progress) {
        (bar ? *bar : bar.emplace(context.err, "frames"))
            .update(progress.fraction, progress.steps, progress.best.text());
    };
    request.say = [&](const std::string& message) {
        if (bar) {
            bar->wipe();
        }
        context.say(message);
    };
    const search::Run run = search::run_search(request);
    bar.reset();

    context.out << (context.json ? report::search_json(run) : report::search_text(run)) << std::flush;
    context.write_report([&] { return report::search_page(run); });
    context.complain(run.failures);
    if (!run.failures.empty()) {
        return Status::could_not_run;
    }
    return run.has_route() ? Status::done : Status::differed;
}

Status scan_command(const Context& context) {
    std::string subject;
    std::string world;
    bool brute_force = false;
    std::vector<std::string> sweeps;
    std::string confirm;
    std::string save;
    Part part;
    context.parse(
        {{"what", "WHAT", "pedro or invisible-walls", &subject, {.required = true}},
         file_argument("world", world),
         {"--brute-force", "", "Ask the game about every column. The result is the same", &brute_force},
         {"--sweep", "OBJECT.yaw=A..B:STEP", "Scan each pose of an object's x, y, z, pitch, yaw or roll", &sweeps},
         {"--confirm", "SIDE", "Check each witness on stub, rom:FILE, exec:COMMAND or lib:FILE", &confirm},
         {"--save", "DIR", "Write a scenario there for each edge and hover spot", &save},
         shard_option(part)},
        {Shared::threads, Shared::limits, Shared::force, Shared::report, Shared::json});

    search::ScanRequest request = search::open_scan(subject, world, sweeps, all_games());
    context.warn(request.game.warnings_on(request.sweep.world()));
    request.method = {.brute_force = brute_force, .threads = context.threads};
    request.part = part;
    request.save = save;
    request.outputs = &context.outputs;
    const auto choice = confirm.empty() ? nullptr : context.side(confirm);
    if (choice) {
        for (const std::string_view routine : request.scan.routines) {
            request.confirm = &choice->require(request.game, request.game.routine(routine));
        }
        if (request.confirm->is_reference()) {
            context.say("warning: the scan itself asks the reference, so its agreement shows nothing");
        }
    }
    context.reserve_report();

    using Form = report::ScanReport::Form;
    report::ScanReport report(request, context.json ? Form::json : Form::csv, !context.report.empty());
    report::ProgressBar bar(context.err, request.sweep.moves_anything() ? "poses" : "columns");
    request.method.progress = [&bar](double fraction, std::uint64_t done, std::size_t found) {
        bar.update(fraction, done, grouped(found) + " found");
    };
    const auto print = [&](const report::ScanReport::Output& output) {
        bar.wipe();
        context.out << output.text << std::flush;
        for (const std::string& remark : output.remarks) {
            context.say(remark);
        }
        return context.out.good();
    };
    try {
        search::run_scan(request, [&](const search::Listing& listing) { return print(report.add(listing)); });
    } catch (const Skipped& skipped) {
        throw Error(fmt::format("{}: {} skipped it: {}", world, confirm, skipped.what()));
    }
    print(report.finish());
    context.write_report([&] { return report.page(); });
    return report.all_confirmed() ? Status::done : Status::differed;
}

}  // namespace lockstep::cli
