#include <fmt/ranges.h>

#include "commands.hpp"
#include "formats/file.hpp"
#include "games/files.hpp"
#include "games/games.hpp"
#include "report/reports.hpp"

namespace lockstep::cli {

Status test_command(const Context& context) {
    std::vector<std::string> names;
    std::string side_name = "reference";
    std::string junit;
    TestOptions options{.is_recording = is_included_recording};
    context.parse(
        {{"paths",
          "PATH",
          "Files, folders to search, or a game for the recordings that come with lockstep",
          &names,
          {.required = true}},
         side_option("--on", side_name),
         {"--each-frame", "", "Restart the side from every recorded row, and group the faults", &options.each_frame},
         {"--update", "", "Rewrite what fails, and write missing traces, from this side", &options.update},
         {"--junit", "FILE", "Also write the results as JUnit XML", &junit}},
        {Shared::threads, Shared::limits, Shared::allow_skips, Shared::verdict, Shared::force, Shared::report,
         Shared::json});

    const std::vector<std::filesystem::path> paths = with_included_recordings(names, options.update);
    const auto side = context.side(side_name);
    std::ranges::for_each(paths, note_input);
    if (!junit.empty()) {
        context.outputs.reserve(junit, FileKind::junit);
    }
    context.reserve_report();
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

}  // namespace lockstep::cli
