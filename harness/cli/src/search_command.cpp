#include "commands.hpp"
#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "report/progress_bar.hpp"
#include "report/search_report.hpp"

namespace lockstep::cli {

Status execute(const SearchCommand& command, const Context& context) {
    search::Request request{
        .scenario_file = command.scenario,
        .scenario = CaseReader(all_games()).beginning(command.scenario, JsonDocument(command.scenario).root()),
        .options = command.options,
        .threads = context.threads,
        .output = command.output,
        .outputs = context.outputs,
        .games = all_games()};
    request.options.from = command.from;
    const auto choice = command.confirm.empty() ? nullptr : context.side(command.confirm);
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

}  // namespace lockstep::cli
