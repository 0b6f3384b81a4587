#include <fmt/format.h>

#include "commands.hpp"
#include "games/games.hpp"
#include "report/progress_bar.hpp"
#include "report/scan_report.hpp"
#include "report/text.hpp"

namespace lockstep::cli {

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
