#include "commands.hpp"
#include "games/games.hpp"
#include "report/progress_bar.hpp"
#include "report/reports.hpp"

namespace lockstep::cli {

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

}  // namespace lockstep::cli
