#include <fmt/format.h>

#include "check/checkpoint.hpp"
#include "check/save.hpp"
#include "commands.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "report/pages.hpp"
#include "report/progress_bar.hpp"
#include "report/reports.hpp"

namespace lockstep::cli {
namespace {

constexpr std::chrono::seconds between_checkpoints{2};

/// Throws Skipped if the routine has no case in this run.
Check check_routine(const Game& game, const Routine& routine, const Side& original, const Side& port,
                    VerifyOptions options, const VerifyCommand& command, const Context& context) {
    if (const std::string obstacle = obstacle_to_exhaustion(routine); options.exhaustive && !obstacle.empty()) {
        throw Skipped("--exhaustive will not do where " + obstacle);
    }
    const auto is_unseen = [&](const Field& field) {
        return !field.written || options.leniency.ignored.contains(field.name);
    };
    if (std::ranges::all_of(routine.fields, is_unseen)) {
        throw Skipped("nothing would be compared: all that the routine writes is ignored");
    }
    std::optional<WalkCheckpoint> checkpoint;
    if (!command.checkpoint.empty()) {
        options.resumed = checkpoint.emplace(command.checkpoint, game, routine, original, port, options).read();
    }
    report::ProgressBar bar(context.err, routine.is_frame() ? "frames" : "cases");
    auto next_checkpoint = std::chrono::steady_clock::now();
    options.on_progress = [&](const Progress& progress, double fraction) {
        bar.update(fraction, progress.cases() - options.resumed.cases(), "");
        if (const auto now = std::chrono::steady_clock::now(); checkpoint && now >= next_checkpoint) {
            checkpoint->write(progress);
            next_checkpoint = now + between_checkpoints;
        }
    };
    Check check = verify(game, routine, original, port, options);
    if (checkpoint && check.crashes.count == 0) {
        checkpoint->discard();
        if (checkpoint->has_other_builds()) {
            check.exhaustive = false;
            context.say("warning: another build of lockstep compared some cases, so this is no proof of every input");
        }
    }
    return check;
}

void require_known_fields(const Selection& selection, const Leniency& leniency) {
    std::set<std::string_view> fields;
    for (const Target& target : selection.checked) {
        for (const Routine& routine : target.game->routines) {
            std::ranges::copy(names_of(routine.fields), std::inserter(fields, fields.end()));
        }
    }
    leniency.require_known({fields.begin(), fields.end()});
}

void save_findings(const Check& check, const VerifyCommand& command, const Context& context) try {
    if (check.failure) {
        context.say("saved " + save_failure(check, check.failure->shrunk, command.save).string());
    }
    if (check.crashes.first) {
        context.say(fmt::format("saved {}, on which the port fails",
                                save_failure(check, *check.crashes.first, command.save).string()));
    }
} catch (const Error& error) {  // The verdict stands.
    context.say(error.what());
}

std::string nothing_compared(std::string_view game, std::string_view routine, std::string_view reason) {
    return fmt::format("{}/{}: nothing was compared: {}", game, routine, reason);
}

/// Whatever becomes of one routine, the others run.
void add_routine(report::Verification& run, const Target& target, bool is_named,
                 const std::function<Check()>& check_it) {
    SkippedRoutine routine{target.game->name, target.routine->name};
    try {
        Check check = check_it();
        if (check.compared != 0 || check.crashes.count != 0) {
            run.checks.push_back(std::move(check));
            return;
        }
        routine.cases = check.skipped_cases();
        is_named = is_named && routine.cases != 0;
        throw Skipped(check.skipped.empty() ? "its cases all fall to other parts"
                                            : "the port skipped every case: " + check.skipped.begin()->first);
    } catch (const Skipped& skipped) {
        routine.reason = is_named ? nothing_compared(routine.game, routine.routine, skipped.what()) : skipped.what();
        (is_named ? run.errors : run.skipped).push_back(std::move(routine));
    } catch (const Error& error) {
        routine.reason = error.what();
        run.errors.push_back(std::move(routine));
    }
}

bool is_mostly_skipped(const report::Verification& run, const Leniency& leniency) {
    std::uint64_t compared = 0;
    std::uint64_t others = 0;
    for (const Check& check : run.checks) {
        compared += check.compared;
        others += check.cases() - check.compared + check.skipped_cases();
    }
    for (const SkippedRoutine& routine : run.skipped) {
        others += routine.cases;
    }
    return leniency.is_too_little(compared, others);
}

Status conclude(const report::Verification& run, const Context& context) {
    const std::vector<std::string> obstacles = run.obstacles();
    if (!run.checks.empty()) {
        const bool compared = std::ranges::any_of(run.checks, [](const Check& check) { return check.compared != 0; });
        if (context.json || compared) {
            context.out << (context.json ? report::verify_json(run) : report::verify_text(run));
        }
        context.write_report([&] { return report::verify_page(run, context.leniency); });
    } else if (obstacles.empty()) {
        const SkippedRoutine& last = run.skipped.back();
        throw Error(nothing_compared(last.game, last.routine, last.reason));
    }
    context.complain(obstacles);
    if (run.differs() || run.allowances().has_needless_deviation()) {
        return Status::differed;
    }
    return obstacles.empty() ? Status::done : Status::could_not_run;
}

}  // namespace

Status execute(const VerifyCommand& command, const Context& context) {
    BindingFiles bindings;
    const std::string usual_original = command.port == "reference" ? "stub" : "reference";
    const auto original_choice = context.side(command.original.empty() ? usual_original : command.original);
    const auto port_choice = context.side(command.port);
    SideChoice& original = *original_choice;
    SideChoice& port = *port_choice;

    VerifyOptions options{.cases = command.cases,
                          .seed = command.seed,
                          .threads = context.threads,
                          .leniency = context.leniency,
                          .budget = context.budget,
                          .part = command.part,
                          .exhaustive = command.exhaustive};
    std::vector<std::string> targets = command.targets;
    const Game* world_game = nullptr;
    if (!command.world.empty()) {
        world_game = &game_of(JsonDocument(command.world).root(), all_games());
        options.world = read_world(*world_game, std::filesystem::path(command.world));
        if (targets.empty()) {
            targets = {world_game->name};
        }
    }
    Selection selection = select_routines(targets, all_games(), bindings, original, port);
    const Game& first = *selection.checked.front().game;
    if (const std::string name = port.open(first)->name(); original.open(first)->name() == name) {
        context.say(fmt::format("warning: both sides are {}, so agreement shows nothing", name));
    }
    for (const Target& target : selection.checked) {
        if (world_game != nullptr && target.game != world_game) {
            throw Error(fmt::format("{}: a world of {} will not do for {}", command.world, world_game->name,
                                    target.game->name));
        }
    }
    if (!command.checkpoint.empty() && selection.checked.size() != 1) {
        throw Error("a checkpoint is for one routine: name it, as in sonic1/calc_angle");
    }
    require_known_fields(selection, context.leniency);
    context.reserve_report();
    if (!command.checkpoint.empty()) {
        context.outputs.reserve(command.checkpoint, FileKind::checkpoint);
    }
    if (!command.save.empty()) {
        context.outputs.reserve_folder(command.save);
    }

    report::Verification run{.skipped = std::move(selection.skipped),
                             .list_missed_branches = selection.checked.size() == 1,
                             .deviations = context.leniency.deviations,
                             .part = command.part};
    for (const Target& target : selection.checked) {
        const Game& game = *target.game;
        add_routine(run, target, selection.named.contains(target.routine), [&] {
            Check check =
                check_routine(game, *target.routine, *original.open(game), *port.open(game), options, command, context);
            if (!command.save.empty()) {  // At once, in case the run is stopped.
                save_findings(check, command, context);
            }
            return check;
        });
    }
    run.mostly_skipped = !run.checks.empty() && is_mostly_skipped(run, context.leniency);
    return conclude(run, context);
}

}  // namespace lockstep::cli
