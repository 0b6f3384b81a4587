#include <algorithm>

#include "page/page.hpp"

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
    const std::string fields = joined(failed.difference.names());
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

/// `where` follows the number of cases.
std::string summary_of(const TestRun& run, std::string_view where = "") {
    const auto part = [](std::size_t count, std::string_view words) {
        return count == 0 ? "" : fmt::format(fmt::runtime(words), grouped(count));
    };
    // A case on which the port failed after a difference is among the failures too.
    const auto has_failed = [&](const BrokenCase& one) {
        return std::ranges::count(run.failures, one.path, &FailedCase::path) != 0;
    };
    const std::size_t broken =
        run.errors.size() - static_cast<std::size_t>(std::ranges::count_if(run.errors, has_failed));
    return fmt::format(
        "{}{}: {} passed{}{}{}, {} failed, {} skipped{}; {} matched{}{}{}",
        counted(run.cases() + run.skipped_cases() + broken, "case"), where, run.passed(),
        part(run.close, " ({} only close)"),
        part(run.stopped, run.allowances.lacking.empty() ? ", {} stopped where the model ends"
                                                         : ", {} compared only as far as the port or the model goes"),
        part(run.updated.size(), ", {} updated"), run.failures.size(), grouped(run.skipped_cases()),
        part(broken, ", {} with an error"), counted(run.frames, "frame"), part(run.outside, ", {} outside the model"),
        part(run.allowances.all_lacking(), ", {} not ported"), part(run.rows_skipped, ", {} skipped"));
}

std::string test_case(const std::filesystem::path& path, const std::string& contents) {
    return fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
                       xml_text(path.parent_path().string()), xml_text(path.stem().string()), contents);
}

std::string failure(std::string_view message, std::string_view details) {
    return fmt::format("<failure message=\"{}\">{}</failure>", xml_text(message), xml_lines(details));
}

}  // namespace

/// The table comes after the examples, where a terminal still shows it.
std::string groups_text(const TestRun& run) {
    std::vector<Row> rows{{"group", "rows", "cases", "fields that differ"}};
    std::string examples;
    std::size_t differing = 0;
    for (const FaultGroup& group : run.groups) {
        differing += group.rows;
        examples += fmt::format("group {}, for example {}", rows.size(), failure_text(group.example, run.side));
        rows.push_back({fmt::to_string(rows.size()), grouped(group.rows), grouped(group.cases),
                        fmt::format("{:.200}", joined(group.fields))});
    }
    return run.groups.empty()
               ? ""
               : fmt::format("{}{} in {}:\n{}\n{}", examples, counted(differing, "differing row"),
                             counted(run.groups.size(), "group"), table(rows, ">>><"), hints_text(run.groups));
}

std::string remarks_text(const TestRun& run) {
    std::string text = skipped_text(run.skipped);
    for (const std::string& note : run.notes) {
        text += one_line(run.side + ": " + note) + '\n';
    }
    return text + allowances_text(run.allowances, run.deviations);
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
    text += remarks_text(run);
    const auto on_a_frame = [](const FailedCase& failed) { return failed.difference.frame.has_value(); };
    if (!run.groups.empty()) {
        text += "To see all that a frame changes, with what does not differ: lockstep run CASE --explain FRAME\n";
    } else if (std::ranges::count_if(run.failures, on_a_frame) > 1) {
        text += "Each case stopped at its first difference. --each-frame finds them all, and groups them.\n";
    }
    return printable(text + one_line(summary_of(run, " on " + run.side)) + '\n');
}

Json test_members(const TestRun& run) {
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
    return {{"side", run.side},
            {"passed", run.passed()},
            {"failed", run.failures.size()},
            {"stopped", run.stopped},
            {"frames", run.frames},
            {"failures", json_list(run.failures, failure_json)},
            {"skipped", json_list(run.skipped, skipped_json)},
            {"close", run.close},
            {"outside", run.outside},
            {"not_ported", run.allowances.lacking},
            {"updated", run.updated.size()},
            {"updates", json_list(run.updated, update_json)},
            {"errors", run.obstacles()},
            {"groups", json_list(run.groups, group_json)},
            {"not_compared", run.allowances.not_compared},
            {"within_tolerance", run.allowances.close},
            {"deviations", deviations_json(run.allowances, run.deviations)},
            {"notes", run.notes}};
}

std::string test_json(const TestRun& run) {
    return json_report(test_members(run));
}

std::string test_junit(const TestRun& run) {
    std::string cases;
    for (const std::filesystem::path& path : run.passes) {
        const bool was_played = std::ranges::count(run.not_ported, path) == 0;
        cases += test_case(path, was_played ? "" : "<skipped message=\"not ported\"/>");
    }
    for (const Update& update : run.updated) {
        cases += test_case(update.case_file, "");
    }
    for (const auto& [path, difference] : run.failures) {
        cases += test_case(path,
                           failure(difference.frame ? fmt::format("differs on frame {}", *difference.frame) : "differs",
                                   difference_text(difference, "recording", run.side)));
    }
    for (const auto& [path, reason, partly] : run.skipped) {
        cases += test_case(path, fmt::format("<skipped message=\"{}\"/>", xml_text(reason)));
    }
    const std::vector<std::string> errors = run.obstacles();
    for (std::size_t i = 0; i < errors.size(); ++i) {
        cases += test_case(i < run.errors.size() ? run.errors[i].path : "skips",
                           fmt::format("<error message=\"{}\">{}</error>",
                                       xml_text(errors[i].substr(0, errors[i].find('\n'))), xml_lines(errors[i])));
    }
    const std::size_t needless = run.allowances.has_needless_deviation() ? 1 : 0;
    const std::string allowed = allowances_text(run.allowances, run.deviations);
    if (needless != 0) {
        cases += test_case("deviations", failure("a known deviation is no longer needed", allowed));
    }
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n{}"
        "    <system-out>{}</system-out>\n  </testsuite>\n</testsuites>\n",
        xml_text("lockstep test on " + run.side), run.cases() + run.skipped.size() + errors.size() + needless,
        run.failures.size() + needless, errors.size(), run.skipped.size() + run.not_ported.size(), cases,
        xml_lines(allowed));
}

Rows group_rows(const TestRun& run) {
    Rows rows{{"group", "rows", "cases", "fields that differ"}};
    for (const FaultGroup& group : run.groups) {
        rows.push_back({fmt::to_string(rows.size()), grouped(group.rows), grouped(group.cases), joined(group.fields)});
    }
    return rows;
}

void add_remarks(Page& page, const TestRun& run) {
    page.list("About the port", {run.notes.begin(), run.notes.end()});
    page.allowances(run.allowances, run.deviations);
    Rows skipped{{"case", "reason"}};
    for (const SkippedCase& one : run.skipped) {
        skipped.push_back({one.path.string(), one.reason});
    }
    page.table("Skipped", skipped, "<<");
}

std::string test_page(const TestRun& run, CaseFilmer& filmer, const Leniency& leniency) {
    const std::vector<std::string> obstacles = run.obstacles();
    const bool only_recorded = !run.updated.empty() && run.failures.empty() &&
                               !run.allowances.has_needless_deviation() && run.allowances.exact();
    Page page = only_recorded ? Page("test", Tone::plain, "Updated", summary_of(run))
                              : open_page("test", !run.failures.empty(), run.allowances, obstacles, summary_of(run));
    page.fact("Oracle", "the trace beside each scenario, or what a saved call expects");
    page.fact("Port", run.side);
    page.fact("Skipped", run.skipped.empty() ? "" : counted(run.skipped.size(), "case"));
    const auto case_for = [&](const FailedCase& failed) {
        Case one = case_of(failed.path.string(), failed.difference, "recording", run.side);
        one.sides[0] = "recording";
        one.fields[0][2] = one.sides[0];
        if (page.has_room_for_a_film()) {
            one.try_filming([&] {
                CaseFilmer::Filmed filmed = filmer.film(failed);
                one.about = std::move(filmed.about);
                return std::move(filmed.film);
            });
        }
        return one;
    };
    for (std::size_t index = 0; index < run.groups.size(); ++index) {
        Case one = case_for(run.groups[index].example);
        one.mark_label = fmt::format("group {}", index + 1);
        one.brief = fmt::format("{}, {}", one.mark_label, one.brief);
        one.heading = fmt::format("An example of {}, on frame {}", one.mark_label, one.mark.value_or(0));
        page.add(one, leniency);
    }
    for (const FailedCase& failed : run.failures) {
        page.add(case_for(failed), leniency);
    }

    page.table("Rows that differ, in groups", group_rows(run), ">>><");
    add_remarks(page, run);
    std::vector<std::string> updated;
    std::ranges::transform(run.updated, std::back_inserter(updated),
                           [](const Update& update) { return update.output.path; });
    page.list("Updated", updated);
    page.list(run.stopped == 0 ? "Passed" : "Passed, or stopped where the model or the port ends",
              {run.passes.begin(), run.passes.end()});
    return page.html();
}

}  // namespace lockstep::report
