#include "check/verification.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/checkpoint.hpp"
#include "formats/case_files.hpp"
#include "model/words.hpp"

namespace lockstep {
namespace {

/// Why the routine has no case in this run; empty if it has.
std::string reason_to_skip(const Routine& routine, const VerifyOptions& options) {
    if (const std::string obstacle = obstacle_to_exhaustion(routine); options.exhaustive && !obstacle.empty()) {
        return "--exhaustive will not do where " + obstacle;
    }
    const auto is_unseen = [&](const Field& field) {
        return !field.written || options.leniency.ignored.contains(field.name);
    };
    return std::ranges::all_of(routine.fields, is_unseen)
               ? "nothing would be compared: all that the routine writes is ignored"
               : "";
}

Check check_routine(const Selected& one, const VerifyRequest& request) {
    VerifyOptions options = request.options;
    std::optional<WalkCheckpoint> checkpoint;
    if (!request.checkpoint.empty()) {
        options.resumed =
            checkpoint.emplace(request.checkpoint, *one.game, *one.routine, *one.original, *one.port, options).read();
    }
    options.on_progress = [&, show = request.progress(*one.routine)](const Progress& progress, double fraction) {
        show(fraction, progress.cases() - options.resumed.cases());
        if (checkpoint) {
            checkpoint->write(progress);
        }
    };
    Check check = verify(*one.game, *one.routine, *one.original, *one.port, options);
    options.on_progress = nullptr;
    if (checkpoint && check.crashes.count == 0) {
        checkpoint->discard();
        if (checkpoint->has_other_builds()) {
            check.exhaustive = false;
            request.say("warning: another build of lockstep compared some cases, so this is no proof of every input");
        }
    }
    return check;
}

void save_findings(const Check& check, const VerifyRequest& request) try {
    if (check.failure) {
        request.say("saved " + save_failure(check, check.failure->shrunk, request.save).string());
    }
    if (check.crashes.first) {
        request.say(fmt::format("saved {}, on which the port fails",
                                save_failure(check, *check.crashes.first, request.save).string()));
    }
} catch (const Error& error) {  // The verdict stands.
    request.say(error.what());
}

std::string nothing_compared(const SkippedRoutine& one) {
    return fmt::format("{}/{}: nothing was compared: {}", one.game, one.routine, one.reason);
}

void add_routine(Verification& run, const Selected& one, const VerifyRequest& request) {
    SkippedRoutine skipped{one.game->name, one.routine->name, reason_to_skip(*one.routine, request.options)};
    bool is_error = one.named;
    try {
        if (skipped.reason.empty()) {
            Check check = check_routine(one, request);
            if (!request.save.empty()) {  // At once, in case the run is stopped.
                save_findings(check, request);
            }
            if (check.compared != 0 || check.crashes.count != 0) {
                run.checks.push_back(std::move(check));
                return;
            }
            skipped.cases = check.skipped_cases();
            skipped.reason = skipped.cases == 0 ? "its cases all fall to other parts"
                                                : "the port skipped every case: " + check.skipped.begin()->first;
            is_error = one.named && skipped.cases != 0;
        }
        skipped.reason = is_error ? nothing_compared(skipped) : skipped.reason;
    } catch (const Error& error) {
        skipped.reason = error.what();
        is_error = true;
    }
    (is_error ? run.errors : run.skipped).push_back(std::move(skipped));
}

}  // namespace

Verification verify_all(const Selection& selection, const VerifyRequest& request) {
    if (!request.checkpoint.empty() && selection.checked.size() != 1) {
        throw Error("a checkpoint is for one routine: name it, as in sonic1/calc_angle");
    }
    Verification run{.skipped = selection.skipped,
                     .leniency = request.options.leniency,
                     .part = request.options.part,
                     .list_missed_branches = selection.checked.size() == 1};
    for (const Selected& one : selection.checked) {
        add_routine(run, one, request);
    }
    if (run.checks.empty() && run.errors.empty()) {
        throw Error(nothing_compared(run.skipped.back()));
    }
    return run;
}

Tally Verification::total() const {
    Tally total;
    for (const Check& check : checks) {
        total.add({{check.compared, check.apart}, check.skipped, check.allowances});
    }
    for (const auto* routines : {&skipped, &errors}) {
        for (const SkippedRoutine& routine : *routines) {
            total.skipped[routine.reason] += routine.cases;
        }
    }
    return total;
}

bool Verification::differs() const {
    return std::ranges::any_of(checks, [](const Check& check) { return check.failure.has_value(); });
}

std::vector<std::string> Verification::obstacles() const {
    std::vector<std::string> messages;
    for (const Check& check : checks) {
        if (check.crashes.count != 0) {
            messages.push_back(fmt::format("{}\n  while {} was being checked", check.crashes.message, check.name()));
        } else if (check.undecided) {
            messages.push_back(fmt::format("{}: {} compared, {} set apart and {} skipped; {}", check.name(),
                                           counted(check.compared, "case"), grouped(check.set_apart()),
                                           grouped(check.skipped_cases()), too_little_compared));
        }
    }
    std::ranges::transform(errors, std::back_inserter(messages), &SkippedRoutine::reason);
    if (const Tally all = total(); messages.empty() && leniency.is_too_little(all.compared, all.not_compared())) {
        messages.push_back(fmt::format("the port skipped most cases; {}", too_little_compared));
    }
    return messages;
}

Allowances Verification::allowances() const {
    Allowances all = total().allowances;
    // A check that stopped at a difference, or ran a part of its cases, may not have come to what a deviation is for.
    if (!part.is_whole() || differs() || !obstacles().empty()) {
        std::ranges::replace_if(all.deviations, &DeviationUse::no_longer_needed, DeviationUse{});
    }
    return all;
}

std::filesystem::path save_failure(const Check& check, const Reproducer& reproducer,
                                   const std::filesystem::path& folder) {
    return Outputs::write_numbered([&](int number) {
        const auto path = folder / fmt::format("{}-{}-{}.json", check.game->name, check.routine->name, number);
        if (const auto* call = std::get_if<SavedCall>(&reproducer)) {
            return case_files(*call, path, {.real_code = check.original->real_code()});
        }
        const auto& play = std::get<FailingPlay>(reproducer);
        return case_files(play.scenario, path, {play.trace, check.original->real_code()});
    });
}

}  // namespace lockstep
