#include <fmt/ranges.h>

#include "commands.hpp"
#include "formats/file.hpp"
#include "games/games.hpp"
#include "included_recordings.hpp"
#include "report/pages.hpp"
#include "report/reports.hpp"

namespace lockstep::cli {

Status execute(const TestCommand& command, const Context& context) {
    const std::vector<std::filesystem::path> paths = with_included_recordings(command.paths, command.update);
    const auto side = context.side(command.side);
    std::ranges::for_each(paths, note_input);
    if (!command.junit.empty()) {
        context.outputs.reserve(command.junit, FileKind::junit);
    }
    context.reserve_report();
    const TestOptions options{context.threads, command.each_frame, command.update, context.leniency,
                              is_included_recording};
    TestRun run = replay_all(paths, all_games(), *side, options);
    std::vector<std::string> obstacles = command.update ? apply_updates(run, context.outputs) : run.obstacles();
    if (command.update && !obstacles.empty()) {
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
    try {
        if (!command.junit.empty()) {
            context.outputs.write(
                {{.path = command.junit, .kind = FileKind::junit, .contents = report::test_junit(run)}});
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

}  // namespace lockstep::cli
