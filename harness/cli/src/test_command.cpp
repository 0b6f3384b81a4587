#include <fmt/format.h>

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
    const TestOptions options{context.threads, command.each_frame, command.update, context.leniency};
    const TestRun run = replay_all(paths, all_games(), *side, options);
    if (run.cases() == 0) {
        throw Error(run.skipped.empty() ? fmt::format("{}: nothing was compared: no scenario or saved call is there",
                                                      fmt::join(command.paths, ", "))
                                        : fmt::format("nothing was compared: every case was skipped, as was {}: {}",
                                                      run.skipped[0].path.string(), run.skipped[0].reason));
    }
    context.out << (context.json ? report::test_json(run) : report::test_text(run));
    if (!command.junit.empty()) {
        context.outputs.write({{.path = command.junit, .kind = FileKind::junit, .contents = report::test_junit(run)}});
    }
    context.write_report([&] {
        CaseFilmer filmer(all_games(), *side, options);
        return report::test_page(run, filmer, context.leniency);
    });
    return run.failures.empty() && !run.allowances.has_needless_deviation() ? Status::done : Status::differed;
}

}  // namespace lockstep::cli
