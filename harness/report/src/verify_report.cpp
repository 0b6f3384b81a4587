#include <algorithm>
#include <set>

#include "report/json_text.hpp"
#include "report/reports.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

std::string name_of(const Check& check) {
    return fmt::format("{}/{}", check.game->name, check.routine->name);
}

std::string remarks(const Check& check) {
    std::vector<std::string> all;
    if (check.exhaustive) {
        all.emplace_back("exhaustive");
    }
    for (const auto& [exit, count] : check.apart) {
        all.push_back(fmt::format("{} {}", grouped(count), exit));
    }
    if (!check.not_compared.empty()) {
        all.push_back(fmt::format("not compared: {}", fmt::join(check.not_compared, " ")));
    }
    return fmt::format("{}", fmt::join(all, ", "));
}

Row row_of(const Check& check) {
    return {name_of(check),
            check.architecture != nullptr ? std::string(check.architecture->name) : "-",
            grouped(check.cases()),
            check.branches ? fmt::format("{}/{}", check.branches->reached.size(), check.branches->total()) : "-",
            check.failure ? "DIFFER" : "agree",
            remarks(check)};
}

std::vector<std::string> notes_of(const Check& check) {
    std::vector<std::string> notes;
    for (const Side* side : {check.original, check.port}) {
        for (const std::string& note : side->notes()) {
            notes.push_back(fmt::format("{}: {}", side->name(), note));
        }
    }
    return notes;
}

std::string oracle_text(const Verification& run) {
    const Check& first = run.checks.front();
    std::string text =
        fmt::format("original: {}   port: {}   seed: {}\n", first.original->name(), first.port->name(), first.seed);
    std::set<std::string> said;
    for (const Check& check : run.checks) {
        for (const std::string& note : notes_of(check)) {
            text += said.insert(note).second ? note + '\n' : "";
        }
    }
    if (first.original->name() == "stub") {
        text += "The stubs are lockstep's own assembly. To hold a port to the game itself, use --original rom:FILE.\n";
    }
    return text;
}

std::string skipped_text(const std::vector<SkippedRoutine>& skipped) {
    std::map<std::string, std::vector<std::string>> by_reason;
    for (const SkippedRoutine& routine : skipped) {
        by_reason[routine.reason].push_back(fmt::format("{}/{}", routine.game, routine.routine));
    }
    std::string text;
    for (const auto& [reason, routines] : by_reason) {
        text += fmt::format("skipped, as {}:\n{}", reason, wrapped(routines, "  "));
    }
    return text.empty() ? text : '\n' + text;
}

std::string details(const Check& check, bool list_missed_branches) {
    if (check.failure) {
        const Difference& difference = check.failure->difference;
        return fmt::format("\n{} differs{} (seed {}, case {}, shrunk)\n{}", name_of(check),
                           difference.frame ? fmt::format(" on frame {}", *difference.frame) : "", check.seed,
                           grouped(check.cases()),
                           difference_text(difference, check.original->name(), check.port->name()));
    }
    if (list_missed_branches && check.branches && !check.branches->missed.empty()) {
        return fmt::format("\n{}: branch outcomes not reached on {}:\n{}", name_of(check), check.branches->side,
                           wrapped(check.branches->missed_in_words, "  "));
    }
    return {};
}

std::string summary(const std::vector<Check>& checks) {
    std::uint64_t compared = 0;
    std::uint64_t cases = 0;
    std::size_t differing = 0;
    for (const Check& check : checks) {
        compared += check.compared;
        cases += check.cases();
        differing += check.failure ? 1 : 0;
    }
    const std::string apart = cases == compared ? ""
                                                : fmt::format("; {} more ended in a way that leaves nothing to compare",
                                                              grouped(cases - compared));
    return fmt::format("\n{} of {} agree{}: {} compared{}\n", checks.size() - differing,
                       counted(checks.size(), "routine"), differing == 0 ? "" : fmt::format(", {} DIFFER", differing),
                       counted(compared, "case"), apart);
}

std::string branches_json(const Branches& branches) {
    return JsonObject()
        .plain("reached", branches.reached.size())
        .plain("total", branches.total())
        .raw("not_reached", json_strings(branches.missed_in_words))
        .str();
}

std::string check_json(const Check& check) {
    JsonObject apart;
    for (const auto& [exit, count] : check.apart) {
        apart.plain(exit, count);
    }
    return JsonObject()
        .text("game", check.game->name)
        .text("routine", check.routine->name)
        .raw("cpu", check.architecture != nullptr ? json_string(check.architecture->name) : "null")
        .text("original", check.original->name())
        .text("port", check.port->name())
        .text("status", check.failure ? "differ" : "agree")
        .plain("seed", check.seed)
        .plain("cases", check.cases())
        .raw("apart", apart.str())
        .plain("exhaustive", check.exhaustive)
        .raw("not_compared", json_strings(check.not_compared))
        .raw("branches", check.branches ? branches_json(*check.branches) : "null")
        .raw("notes", json_strings(notes_of(check)))
        .raw("difference", check.failure ? difference_json(check.failure->difference) : "null")
        .str();
}

}  // namespace

std::string verify_text(const Verification& run) {
    std::vector<Row> rows{{"routine", "cpu", "cases", "branches", "result", ""}};
    std::ranges::transform(run.checks, std::back_inserter(rows), row_of);
    std::string text = oracle_text(run) + '\n' + table(rows, "<<>><<") + skipped_text(run.skipped);
    for (const Check& check : run.checks) {
        text += details(check, run.list_missed_branches);
    }
    return printable(text + summary(run.checks));
}

std::string verify_json(const Verification& run) {
    const auto skipped_json = [](const SkippedRoutine& skipped) {
        return JsonObject()
            .text("game", skipped.game)
            .text("routine", skipped.routine)
            .text("reason", skipped.reason)
            .str();
    };
    return JsonObject()
               .raw("checks", json_array(run.checks, check_json))
               .raw("skipped", json_array(run.skipped, skipped_json))
               .str() +
           '\n';
}

}  // namespace lockstep::report
