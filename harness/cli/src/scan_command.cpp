#include <optional>

#include <fmt/format.h>

#include "commands.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "report/pages.hpp"
#include "report/progress_bar.hpp"
#include "report/scan_report.hpp"
#include "report/text.hpp"

namespace lockstep::cli {
namespace {

scan::Subject subject_named(const std::string& name) {
    if (name != "pedro" && name != "invisible-walls") {
        throw Error(unknown_name("scan", name, {"pedro", "invisible-walls"}));
    }
    return name == "pedro" ? scan::Subject::pedro : scan::Subject::invisible_walls;
}

scan::Request request_of(const ScanCommand& command, const Context& context) {
    scan::Request request{
        .subject = subject_named(command.subject),
        .game = &find_game("sm64"),
        .method = {.brute_force = command.brute_force, .threads = context.threads},
        .part = command.part,
        .save = command.save,
        .outputs = &context.outputs};
    if (!command.save.empty() && request.subject != scan::Subject::pedro) {
        throw Error("--save: only pedro spots have scenarios");
    }
    if (!command.part.is_whole() && command.sweeps.empty()) {
        throw Error("--shard: it splits the poses of a --sweep, and there is none");
    }
    request.world = read_world(*request.game, std::filesystem::path(command.world));
    context.warn(request.game->warnings_on(request.world));
    request.sweep = scan::Sweep(command.sweeps, request.terrain().mesh());
    return request;
}

}  // namespace

Status execute(const ScanCommand& command, const Context& context) try {
    scan::Request request = request_of(command, context);
    const auto choice = command.confirm.empty() ? nullptr : context.side(command.confirm);
    if (choice) {
        for (const std::string_view routine : scan::routines_to_confirm(request.subject)) {
            request.confirm = &choice->require(*request.game, request.game->routine(routine));
        }
        if (command.confirm == "reference") {
            context.say("warning: the scan itself asks the reference, so its agreement shows nothing");
        }
    }

    context.reserve_report();
    if (!command.save.empty()) {
        context.outputs.reserve_folder(command.save);
    }

    report::ScanReport report(request, context.json);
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
    report::ScanPage page(request);
    scan::run(request, [&](const scan::Listing& listing) {
        if (!context.report.empty()) {
            page.add(listing);
        }
        return print(report.add(listing));
    });
    const report::ScanReport::Output last = report.finish();
    print(last);
    context.write_report([&] { return page.html(last.remarks, report.all_confirmed()); });
    return report.all_confirmed() ? Status::done : Status::differed;
} catch (const Skipped& skipped) {
    throw Error(fmt::format("{}: {} skipped it: {}", command.world, command.confirm, skipped.what()));
}

}  // namespace lockstep::cli
