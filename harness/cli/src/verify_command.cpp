#include "commands.hpp"
#include "games/games.hpp"
#include "report/pages.hpp"
#include "report/progress_bar.hpp"
#include "report/reports.hpp"

namespace lockstep::cli {

Status execute(const VerifyCommand& command, const Context& context) {
    const std::string usual_original = command.port == "reference" ? "stub" : "reference";
    const auto original = context.side(command.original.empty() ? usual_original : command.original);
    const auto port = context.side(command.port);
    BindingFiles bindings;
    const Selection selection =
        select_routines(command.targets, command.world, all_games(), bindings, *original, *port);
    context.warn(selection.warnings);
    context.leniency.require_known(selection.games());

    context.reserve_report();
    if (!command.checkpoint.empty()) {
        context.outputs.reserve(command.checkpoint, FileKind::checkpoint);
    }
    if (!command.save.empty()) {
        context.outputs.reserve_folder(command.save);
    }

    const auto progress = [&](const Routine& routine) {
        const auto bar = std::make_shared<report::ProgressBar>(context.err, routine.is_frame() ? "frames" : "cases");
        return [bar](double fraction, std::uint64_t cases) { bar->update(fraction, cases, ""); };
    };
    const Verification run = verify_all(selection, {.options = {.cases = command.cases,
                                                                .seed = command.seed,
                                                                .threads = context.threads,
                                                                .world = selection.world,
                                                                .leniency = context.leniency,
                                                                .budget = context.budget,
                                                                .part = command.part,
                                                                .exhaustive = command.exhaustive},
                                                    .save = command.save,
                                                    .checkpoint = command.checkpoint,
                                                    .say = [&](std::string_view message) { context.say(message); },
                                                    .progress = progress});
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
