#include <algorithm>

#include <fmt/ranges.h>

#include "formats/json_output.hpp"
#include "report/reports.hpp"
#include "report/text.hpp"
#include "wording.hpp"

namespace lockstep::report {
namespace {

std::string skipped_text(const std::vector<SkippedCase>& skipped) {
    std::map<std::string, std::vector<const SkippedCase*>> by_reason;
    for (const SkippedCase& one : skipped) {
        by_reason[one.reason].push_back(&one);
    }
    std::string text;
    for (const auto& [reason, cases] : by_reason) {
        text += fmt::format("skipped {}{}: {}\n", one_line(cases.front()->path.string()),
                            cases.size() == 1 ? "" : fmt::format(" and {} more", cases.size() - 1), one_line(reason));
    }
    return text;
}

std::string place_of(const FailedCase& failed) {
    const std::optional<std::size_t>& frame = failed.difference.frame;
    return one_line(failed.path.string()) + (frame ? fmt::format(" on frame {}", *frame) : "");
}

std::string failure_text(const FailedCase& failed, const std::string& side) {
    return fmt::format("{}\n{}\n", place_of(failed), difference_text(failed.difference, "recording", side));
}

std::string failure_line(const FailedCase& failed) {
    const std::string fields = what_differs(failed.difference);
    return fmt::format("{}{}{:.200}\n", place_of(failed), fields.empty() ? "" : ": ", one_line(fields));
}

/// One fault makes several groups, and a hint that they share tells which.
std::string hints_text(const std::vector<FaultGroup>& groups) {
    std::vector<std::string> hints;
    std::map<std::string, std::vector<std::size_t>> numbers;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        for (const std::string& hint : groups[i].example.difference.hints) {
            if (!numbers.contains(hint)) {
                hints.push_back(hint);
            }
            numbers[hint].push_back(i + 1);
        }
    }
    std::string text;
    for (const std::string& hint : hints) {
        text += fmt::format("hint for group{} {}: {}\n", numbers[hint].size() == 1 ? "" : "s",
                            fmt::join(numbers[hint], ", "), hint);
    }
    return text.empty() ? text : text + '\n';
}

/// The table comes after the examples, where a terminal still shows it.
std::string groups_text(const TestRun& run) {
    std::vector<Row> rows{{"group", "rows", "cases", "fields that differ"}};
    std::string examples;
    std::size_t differing = 0;
    for (const FaultGroup& group : run.groups) {
        differing += group.rows;
        examples += fmt::format("group {}, for example {}", rows.size(), failure_text(group.example, run.side));
        rows.push_back({fmt::to_string(rows.size()), grouped(group.rows), grouped(group.cases),
                        fmt::format("{:.200}", fmt::to_string(fmt::join(group.fields, ", ")))});
    }
    return run.groups.empty()
               ? ""
               : fmt::format("{}{} in {}:\n{}\n{}", examples, counted(differing, "differing row"),
                             counted(run.groups.size(), "group"), table(rows, ">>><"), hints_text(run.groups));
}

std::string advice(const TestRun& run) {
    if (!run.groups.empty()) {
        return "To see all that a frame changes, with what does not differ: lockstep run CASE --explain FRAME\n";
    }
    const auto on_a_frame = [](const FailedCase& failed) { return failed.difference.frame.has_value(); };
    return std::ranges::count_if(run.failures, on_a_frame) > 1
               ? "Each case stopped at its first difference. --each-frame finds them all, and groups them.\n"
               : "";
}

}  // namespace

std::string what_differs(const Difference& difference) {
    return fmt::to_string(fmt::join(difference.names(), ", "));
}

std::string summary_of(const TestRun& run, std::string_view where) {
    const auto part = [](std::size_t count, std::string_view words) {
        return count == 0 ? "" : fmt::format(fmt::runtime(words), grouped(count));
    };
    // A case on which the port failed after a difference is among the failures too.
    const auto has_failed = [&](const BrokenCase& one) {
        return std::ranges::count(run.failures, one.path, &FailedCase::path) != 0;
    };
    const std::size_t broken =
        run.errors.size() - static_cast<std::size_t>(std::ranges::count_if(run.errors, has_failed));
    return fmt::format("{}{}: {} passed{}{}{}, {} failed, {} skipped{}; {} matched{}{}",
                       counted(run.cases() + run.skipped_cases() + broken, "case"), where, run.passed(),
                       part(run.close, " ({} only close)"), part(run.stopped, ", {} stopped where the model ends"),
                       part(run.updated.size(), ", {} updated"), run.failures.size(), grouped(run.skipped_cases()),
                       part(broken, ", {} with an error"), counted(run.frames, "frame"),
                       part(run.outside, ", {} outside the model"), part(run.rows_skipped, ", {} skipped"));
}

std::string test_text(const TestRun& run) {
    constexpr std::size_t most_failures_detailed = 10;
    std::string text = groups_text(run);
    std::size_t detailed = 0;
    for (const FailedCase& failed : run.failures) {
        if (failed.difference.frame && !run.groups.empty()) {
            continue;
        }
        text +=
            "FAILED " + (detailed++ < most_failures_detailed ? failure_text(failed, run.side) : failure_line(failed));
    }
    for (const BrokenCase& broken : run.errors) {
        text += fmt::format("ERROR {}\n", one_line(broken.path.string()));
    }
    for (const Update& update : run.updated) {
        text += one_line(fmt::format("updated {}{}{}", update.output.path.string(), update.change.empty() ? "" : " ",
                                     update.change)) +
                '\n';
    }
    text += skipped_text(run.skipped);
    for (const std::string& note : run.notes) {
        text += one_line(run.side + ": " + note) + '\n';
    }
    return printable(text + allowances_text(run.allowances, run.deviations) + advice(run) +
                     one_line(summary_of(run, " on " + run.side)) + '\n');
}

std::string test_json(const TestRun& run) {
    const auto failure_json = [](const FailedCase& failed) -> Json {
        return {{"case", failed.path.string()}, {"difference", difference_json(failed.difference)}};
    };
    const auto group_json = [&](const FaultGroup& group) {
        Json json{{"fields", group.fields}, {"rows", group.rows}, {"cases", group.cases}};
        json.update(failure_json(group.example));
        return json;
    };
    const auto skipped_json = [](const SkippedCase& skipped) -> Json {
        return {{"case", skipped.path.string()}, {"reason", skipped.reason}};
    };
    const auto update_json = [](const Update& update) -> Json {
        return {{"file", update.output.path.string()}, {"change", update.change}};
    };
    return json_report({{"side", run.side},
                        {"passed", run.passed()},
                        {"failed", run.failures.size()},
                        {"stopped", run.stopped},
                        {"frames", run.frames},
                        {"failures", json_list(run.failures, failure_json)},
                        {"skipped", json_list(run.skipped, skipped_json)},
                        {"close", run.close},
                        {"outside", run.outside},
                        {"updated", run.updated.size()},
                        {"updates", json_list(run.updated, update_json)},
                        {"errors", run.obstacles()},
                        {"groups", json_list(run.groups, group_json)},
                        {"not_compared", run.allowances.not_compared},
                        {"within_tolerance", run.allowances.close},
                        {"deviations", deviations_json(run.allowances, run.deviations)},
                        {"notes", run.notes}});
}

}  // namespace lockstep::report
