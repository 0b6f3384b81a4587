#include <fmt/format.h>

#include "commands.hpp"
#include "games/games.hpp"
#include "report/reports.hpp"

namespace lockstep::cli {

Status execute(const TestCommand& command, const Context& context) {
    SideChoice side(command.side, all_games(), context.budget);
    context.warn(side.warnings());
    const std::vector<std::filesystem::path> paths(command.paths.begin(), command.paths.end());
    const TestRun run = replay_all(paths, all_games(), side, context.threads);
    if (run.cases() == 0) {
        throw Error(run.skipped.empty() ? fmt::format("{}: nothing was compared: no scenario or saved call is there",
                                                      fmt::join(command.paths, ", "))
                                        : fmt::format("nothing was compared: every case was skipped, as was {}: {}",
                                                      run.skipped[0].path.string(), run.skipped[0].reason));
    }
    context.out << (context.json ? report::test_json(run) : report::test_text(run));
    return run.failures.empty() ? Status::done : Status::differed;
}

}  // namespace lockstep::cli
