#include <algorithm>
#include <set>

#include "page/page.hpp"

namespace lockstep::report {
namespace {

std::string status_of(const Check& check) {
    if (check.failure) {
        return "differ";
    }
    if (check.crashes.count != 0 || check.undecided) {
        return check.undecided ? "undecided" : "crash";
    }
    return check.allowances.exact() ? "agree" : "close";
}

std::string shown_status(const std::string& status) {
    if (status == "differ" || status == "crash") {
        return status == "differ" ? "DIFFER" : "CRASH";
    }
    return status;
}

std::string remarks(const Check& check) {
    std::vector<std::string> all;
    if (check.exhaustive) {
        all.emplace_back("exhaustive");
    }
    if (check.resumed != 0) {
        all.push_back(fmt::format("{} from the checkpoint", grouped(check.resumed)));
    }
    for (const auto& [exit, count] : check.apart) {
        all.push_back(fmt::format("{} {}", grouped(count), exit));
    }
    for (const auto& [reason, count] : check.skipped) {
        all.push_back(fmt::format("{} skipped ({:.80})", grouped(count), reason));
    }
    if (const std::uint64_t lacking = check.allowances.all_lacking(); lacking != 0) {
        all.push_back(fmt::format("{} not ported", grouped(lacking)));
    }
    if (check.crashes.count != 0) {
        all.push_back(fmt::format("the port failed on {}", counted(check.crashes.count, "case")));
    }
    if (const std::size_t left_out = check.allowances.not_compared.size(); left_out != 0) {
        all.push_back(fmt::format("{} not compared", left_out));
    }
    return joined(all);
}

std::vector<std::string> notes_of(const Check& check) {
    std::vector<std::string> notes;
    for (const Side* side : {check.original, check.port}) {
        for (const std::string& note : side->notes()) {
            notes.push_back(fmt::format("{}: {}", side->name(), note));
        }
    }
    if (check.original->name() == check.port->name()) {
        notes.push_back(fmt::format("both sides are {}, so agreement shows nothing", check.port->name()));
    }
    return notes;
}

std::string skipped_text(const std::vector<SkippedRoutine>& skipped) {
    std::map<std::string, std::vector<std::string>> by_reason;
    for (const SkippedRoutine& routine : skipped) {
        by_reason[routine.reason].push_back(fmt::format("{}/{}", routine.game, routine.routine));
    }
    std::string text;
    for (const auto& [reason, routines] : by_reason) {
        text += fmt::format("skipped, as {}:\n{}", one_line(reason), wrapped(routines, "  "));
    }
    return text.empty() ? text : '\n' + text;
}

/// Shrinking leaves at its default whatever the difference does not need, so the rest is where to look.
std::string needs_text(const Check& check, const Failure& failure) {
    constexpr std::size_t fewest_hidden_among = 8;
    const Fields& fields = check.routine->fields;
    const auto* call = std::get_if<SavedCall>(&failure.shrunk);
    const auto* play = std::get_if<FailingPlay>(&failure.shrunk);
    const Values& start = call != nullptr ? call->before : play->scenario.start;
    const World& world = call != nullptr ? call->world : play->scenario.world;
    const Values defaults = fields.initial_values();
    std::vector<std::string> needed;
    std::size_t others = 0;
    for (const Field* field : fields.where([](const Field& one) { return one.count == 1 && one.read; })) {
        if (start[field->slot] == defaults[field->slot]) {
            ++others;
        } else if (field->role != Role::derived) {
            needed.push_back(fmt::format("{}={}", field->name, to_text(field->type, start[field->slot])));
        }
    }
    const std::string terrain = check.routine->needs_world && world.data && world.path.empty()
                                    ? "  in a generated world, which --save keeps\n"
                                    : "";
    return terrain + (needed.empty() || others < fewest_hidden_among
                          ? ""
                          : "  not at their defaults:\n" + wrapped(needed, "    "));
}

std::string details(const Check& check, bool list_missed_branches) {
    if (check.failure) {
        const Difference& difference = check.failure->difference;
        return fmt::format("\n{} differs{} (seed {}, case {}, shrunk)\n{}{}", one_line(check.name()),
                           difference.frame ? fmt::format(" on frame {}", *difference.frame) : "", check.seed,
                           grouped(check.cases()), needs_text(check, *check.failure),
                           difference_text(difference, check.original->name(), check.port->name()));
    }
    if (list_missed_branches && check.branches && !check.branches->missed.empty()) {
        return fmt::format("\n{}: branch outcomes not reached on {}:\n{}", one_line(check.name()),
                           one_line(check.branches->side), wrapped(check.branches->missed_in_words, "  "));
    }
    return {};
}

Json branches_json(const Branches& branches) {
    return {
        {"reached", branches.reached.size()}, {"total", branches.total()}, {"not_reached", branches.missed_in_words}};
}

Json check_json(const Check& check) {
    return {{"game", check.game->name},
            {"routine", check.routine->name},
            {"cpu", check.branches ? Json(check.branches->cpu) : Json()},
            {"original", check.original->name()},
            {"port", check.port->name()},
            {"status", status_of(check)},
            {"seed", check.seed},
            {"cases", check.cases()},
            {"cases_compared", check.compared},
            {"apart", check.apart},
            {"exhaustive", check.exhaustive},
            {"resumed", check.resumed},
            {"skipped", check.skipped},
            {"not_ported", check.allowances.lacking},
            {"crashes", check.crashes.count},
            {"not_compared", check.allowances.not_compared},
            {"within_tolerance", check.allowances.close},
            {"branches", check.branches ? branches_json(*check.branches) : Json()},
            {"notes", notes_of(check)},
            {"difference", check.failure ? difference_json(check.failure->difference) : Json()}};
}

Rows check_rows(const Verification& run) {
    Rows rows{{"routine", "cpu", "cases", "branches", "result", ""}};
    for (const Check& check : run.checks) {
        const auto& branches = check.branches;
        rows.push_back({check.name(), branches ? branches->cpu : "-", grouped(check.cases()),
                        branches ? fmt::format("{}/{}", branches->reached.size(), branches->total()) : "-",
                        shown_status(status_of(check)), remarks(check)});
    }
    for (const SkippedRoutine& error : run.errors) {
        rows.push_back({error.game + '/' + error.routine, "-", "-", "-", "ERROR", ""});
    }
    return rows;
}

/// What the two sides are, beyond their names.
std::vector<std::string> oracle_notes(const Verification& run) {
    std::vector<std::string> notes;
    if (!run.part.is_whole()) {
        notes.push_back(fmt::format("This is part {} of the cases.", run.part.text()));
    }
    std::set<std::string> said;
    for (const Check& check : run.checks) {
        std::ranges::copy_if(notes_of(check), std::back_inserter(notes),
                             [&](const std::string& note) { return said.insert(note).second; });
    }
    if (run.checks.front().original->name() == "stub") {
        notes.emplace_back(
            "The stubs are lockstep's own assembly. To hold a port to the game itself, use --original rom:FILE.");
    }
    return notes;
}

std::string summary_of(const Verification& run) {
    const Tally total = run.total();
    const std::uint64_t lacking = run.allowances().all_lacking();
    std::map<std::string, std::size_t> verdicts;
    for (const Check& check : run.checks) {
        ++verdicts[status_of(check)];
    }
    verdicts["ERROR"] = run.errors.size();
    std::string text =
        fmt::format("{}: {} agree", counted(run.checks.size() + run.errors.size(), "routine"), verdicts["agree"]);
    for (const char* status : {"close", "undecided", "differ", "crash", "ERROR"}) {
        text += verdicts[status] == 0 ? "" : fmt::format(", {} {}", verdicts[status], shown_status(status));
    }
    return fmt::format(
        "{}. {} compared, {} set apart, {} skipped{}{}", text, counted(total.compared, "case"),
        grouped(total.set_apart()), grouped(total.skipped_cases()),
        lacking == 0 ? "" : fmt::format(", {} not ported", grouped(lacking)),
        run.skipped.empty() ? "" : fmt::format("; {} not run", counted(run.skipped.size(), "other routine")));
}

std::vector<std::string> by_routine(const Verification& run,
                                    const std::function<std::vector<std::string>(const Check&)>& items_of) {
    std::vector<std::string> lines;
    for (const Check& check : run.checks) {
        if (const std::vector<std::string> items = items_of(check); !items.empty()) {
            lines.push_back(fmt::format("{}: {}", check.name(), fmt::join(items, ", ")));
        }
    }
    return lines;
}

std::vector<std::string> page_oracle_notes(const Verification& run) {
    std::vector<std::string> notes = oracle_notes(run);
    std::set<const Game*> games;
    for (const Check& check : run.checks) {
        if ((check.original->is_reference() || check.port->is_reference()) && games.insert(check.game).second) {
            notes.push_back(fmt::format("The reference of {} follows {}.", check.game->name, check.game->follows));
        }
    }
    if (run.checks.front().original->name() == run.checks.front().port->name()) {
        notes.emplace_back("Both sides are the same, so agreement shows nothing.");
    }
    return notes;
}

}  // namespace

std::string verify_text(const Verification& run) {
    const Check& first = run.checks.front();
    std::string text = one_line(
        fmt::format("original: {}   port: {}   seed: {}", first.original->name(), first.port->name(), first.seed));
    text += '\n' + lines(oracle_notes(run)) + '\n' + table(check_rows(run), "<<>><<") + skipped_text(run.skipped);
    for (const Check& check : run.checks) {
        if (const std::string allowed = allowances_text(check.allowances, {}); !allowed.empty()) {
            text += fmt::format("\n{}: {}", one_line(check.name()), allowed);
        }
        text += details(check, run.list_missed_branches);
    }
    if (!run.leniency.deviations.empty()) {
        text += '\n' + allowances_text({.deviations = run.allowances().deviations}, run.leniency.deviations);
    }
    return printable(text + '\n' + summary_of(run) + '\n');
}

std::string verify_json(const Verification& run) {
    const auto skipped_json = [](const SkippedRoutine& skipped) -> Json {
        return {{"game", skipped.game}, {"routine", skipped.routine}, {"reason", skipped.reason}};
    };
    return json_report({{"checks", json_list(run.checks, check_json)},
                        {"skipped", json_list(run.skipped, skipped_json)},
                        {"errors", run.obstacles()},
                        {"deviations", deviations_json(run.allowances(), run.leniency.deviations)},
                        {"shard", run.part.is_whole() ? Json() : Json(run.part.text())}});
}

std::string verify_page(const Verification& run) {
    const Leniency& leniency = run.leniency;
    const Allowances allowances = run.allowances();
    Page page = open_page("verify", run.differs(), allowances, run.obstacles(), summary_of(run));
    const Check& first = run.checks.front();
    page.fact("Original", first.original->name());
    page.fact("Port", first.port->name());
    page.fact("Seed", fmt::to_string(first.seed));
    page.fact("Skipped", run.skipped.empty() ? "" : counted(run.skipped.size(), "routine"));
    for (const Check& check : run.checks) {
        if (check.failure) {
            Case one = case_of(check.name(), check.failure->difference, check.original->name(), check.port->name());
            one.about = fmt::format("{}{}Found in case {} of seed {}, and shrunk.", check.routine->about,
                                    check.routine->about.empty() ? "" : ". ", grouped(check.cases()), check.seed);
            if (page.has_room_for_a_film()) {
                one.try_filming([&] { return film_failure(check, leniency); });
            }
            page.add(one, leniency);
        }
    }

    page.list("The oracle", page_oracle_notes(run));
    page.table("Compared", check_rows(run), "<<>><<");
    page.list("Not compared", by_routine(run, [](const Check& check) {
                  return std::vector(check.allowances.not_compared.begin(), check.allowances.not_compared.end());
              }));
    page.allowances({.close = allowances.close, .deviations = allowances.deviations, .lacking = allowances.lacking},
                    leniency.deviations);
    Rows skipped{{"routine", "reason"}};
    for (const SkippedRoutine& routine : run.skipped) {
        skipped.push_back({routine.game + '/' + routine.routine, routine.reason});
    }
    page.table("Skipped", skipped, "<<");
    page.list("Branch outcomes not reached", by_routine(run, [](const Check& check) {
                  return check.branches && !check.failure ? check.branches->missed_in_words
                                                          : std::vector<std::string>();
              }));
    return page.html();
}

}  // namespace lockstep::report
