#include <fmt/format.h>

#include "commands.hpp"
#include "games/games.hpp"
#include "report/progress_bar.hpp"
#include "report/scan_report.hpp"
#include "report/text.hpp"

namespace lockstep::cli {

Status execute(const ScanCommand& command, const Context& context) try {
    search::ScanRequest request = search::open_scan(command.subject, command.world, command.sweeps, all_games());
    context.warn(request.game.warnings_on(request.sweep.world()));
    request.method = {.brute_force = command.brute_force, .threads = context.threads};
    request.part = command.part;
    request.save = command.save;
    request.outputs = &context.outputs;
    const auto choice = command.confirm.empty() ? nullptr : context.side(command.confirm);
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
    search::run_scan(request, [&](const search::Listing& listing) { return print(report.add(listing)); });
    print(report.finish());
    context.write_report([&] { return report.page(); });
    return report.all_confirmed() ? Status::done : Status::differed;
} catch (const Skipped& skipped) {
    throw Error(fmt::format("{}: {} skipped it: {}", command.world, command.confirm, skipped.what()));
}

}  // namespace lockstep::cli
