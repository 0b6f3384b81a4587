// The pages of verify, test and compare.
#include <set>

#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "page/page.hpp"
#include "report/pages.hpp"

namespace lockstep::report {
namespace {

std::pair<Tone, std::string_view> verdict_on(bool differs, bool has_obstacles, const Allowances& allowances) {
    if (differs || has_obstacles) {
        return {Tone::bad, differs ? "Differs" : "Undecided"};
    }
    if (allowances.has_needless_deviation()) {
        return {Tone::bad, "A deviation is no longer needed"};
    }
    return allowances.exact() ? std::pair(Tone::good, "Agrees") : std::pair(Tone::close, "Close, but not exact");
}

Page open_page(std::string_view command, bool differs, const Allowances& allowances,
               const std::vector<std::string>& obstacles, std::string_view summary) {
    const auto [tone, verdict] = verdict_on(differs, !obstacles.empty(), allowances);
    Page page(command, tone, verdict, summary);
    page.list("What could not be checked", obstacles);
    return page;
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

std::vector<std::string> what_the_reference_follows(const Verification& run) {
    std::vector<std::string> notes;
    std::set<const Game*> games;
    for (const Check& check : run.checks) {
        if ((check.original->is_reference() || check.port->is_reference()) && games.insert(check.game).second) {
            notes.push_back(fmt::format("The reference of {} follows {}.", check.game->name, check.game->follows));
        }
    }
    return notes;
}

Case failure_case(const Check& check, const Failure& failure) {
    Case one = case_of(check.name(), failure.difference, check.original->name(), check.port->name());
    one.about = fmt::format("{}{}Found in case {} of seed {}, and shrunk.", check.routine->about,
                            check.routine->about.empty() ? "" : ". ", grouped(check.cases()), check.seed);
    return one;
}

/// `filmer` is null once the page has no room for a film.
Case failure_case(const FailedCase& failed, const std::string& side, CaseFilmer* filmer) {
    Case one = case_of(failed.path.string(), failed.difference, "recording", side);
    one.sides[0] = "recording";
    one.fields[0][2] = one.sides[0];
    if (filmer != nullptr) {
        one.try_filming([&] {
            CaseFilmer::Filmed filmed = filmer->film(failed);
            one.about = std::move(filmed.about);
            return std::move(filmed.film);
        });
    }
    return one;
}

/// A trace names no world, but the scenario beside it does.
void add_terrain(Film& film, std::filesystem::path trace) {
    const std::filesystem::path beside = trace.replace_extension(".json");
    if (std::error_code absent; film.game == nullptr || !std::filesystem::is_regular_file(beside, absent)) {
        return;
    }
    try {
        if (const Scenario scenario = CaseReader(all_games()).scenario(beside); scenario.game == film.game) {
            film.world = scenario.world;
            film.notes.push_back(fmt::format("The terrain is that of {}.", beside.string()));
        }
    } catch (const Error& error) {
        film.notes.push_back(fmt::format("No terrain: {}", error.what()));
    }
}

}  // namespace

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
            Case one = failure_case(check, *check.failure);
            if (page.has_room_for_a_film()) {
                one.try_filming([&] { return film_failure(check, leniency); });
            }
            page.add(one, leniency);
        }
    }

    std::vector<std::string> oracle = oracle_notes(run);
    std::ranges::move(what_the_reference_follows(run), std::back_inserter(oracle));
    if (first.original->name() == first.port->name()) {
        oracle.emplace_back("Both sides are the same, so agreement shows nothing.");
    }
    page.list("The oracle", oracle);
    page.table("Compared", check_rows(run), "<<>><<");
    page.list("Not compared", by_routine(run, [](const Check& check) {
                  return std::vector(check.allowances.not_compared.begin(), check.allowances.not_compared.end());
              }));
    page.allowances({.close = allowances.close, .deviations = allowances.deviations}, leniency.deviations);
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

std::string test_page(const TestRun& run, CaseFilmer& filmer, const Leniency& leniency) {
    const std::vector<std::string> obstacles = run.obstacles();
    const bool only_recorded =
        !run.updated.empty() && verdict_on(!run.failures.empty(), false, run.allowances).first == Tone::good;
    Page page = only_recorded ? Page("test", Tone::plain, "Updated", summary_of(run))
                              : open_page("test", !run.failures.empty(), run.allowances, obstacles, summary_of(run));
    page.fact("Oracle", "the trace beside each scenario, or what a saved call expects");
    page.fact("Port", run.side);
    page.fact("Skipped", run.skipped.empty() ? "" : counted(run.skipped.size(), "case"));
    const auto case_for = [&](const FailedCase& failed) {
        return failure_case(failed, run.side, page.has_room_for_a_film() ? &filmer : nullptr);
    };
    Rows groups{{"group", "rows", "cases", "fields that differ"}};
    for (const FaultGroup& group : run.groups) {
        Case one = case_for(group.example);
        one.mark_label = fmt::format("group {}", groups.size());
        one.brief = fmt::format("{}, {}", one.mark_label, one.brief);
        one.heading = fmt::format("An example of {}, on frame {}", one.mark_label, one.mark.value_or(0));
        page.add(one, leniency);
        groups.push_back({fmt::to_string(groups.size()), grouped(group.rows), grouped(group.cases),
                          fmt::to_string(fmt::join(group.fields, ", "))});
    }
    for (const FailedCase& failed : run.failures) {
        page.add(case_for(failed), leniency);
    }

    page.table("Rows that differ, in groups", groups, ">>><");
    page.list("About the port", {run.notes.begin(), run.notes.end()});
    page.allowances(run.allowances, run.deviations);
    Rows skipped{{"case", "reason"}};
    for (const SkippedCase& one : run.skipped) {
        skipped.push_back({one.path.string(), one.reason});
    }
    page.table("Skipped", skipped, "<<");
    std::vector<std::string> updated;
    std::ranges::transform(run.updated, std::back_inserter(updated),
                           [](const Update& update) { return update.output.path; });
    page.list("Updated", updated);
    page.list(run.stopped == 0 ? "Passed" : "Passed, or stopped where the model ends",
              {run.passes.begin(), run.passes.end()});
    return page.html();
}

std::string compare_page(const TraceComparison& comparison, const Leniency& leniency) {
    const std::string summary = summary_of(comparison);
    Page page = open_page("compare", comparison.difference.has_value(), comparison.allowances, {},
                          summary.substr(summary.find(": ") + 2));
    page.fact("Original", comparison.original.name);
    std::error_code absent;
    const bool same_file = std::filesystem::equivalent(comparison.original.name, comparison.port.name, absent);
    page.fact("Port", comparison.port.name + (same_file ? ": the same file, so agreement shows nothing" : ""));
    Case one{.film = comparison.film};
    add_terrain(one.film.value(), comparison.original.name);
    if (const auto& difference = comparison.difference) {
        one.heading = fmt::format("First difference, on frame {}", difference->at.frame);
        one.mark = difference->at.frame;
        one.hints = difference->hints;
        if (difference->at.whole()) {
            one.fields = field_rows(comparison, *difference);
        } else {
            one.remarks = {missing_row_text(comparison, difference->at)};
        }
    }
    page.add(one, leniency);

    page.table("Columns that differ", column_rows(comparison), "<>>");
    page.list("Compared", {fmt::to_string(fmt::join(names_of(comparison.columns), ", "))});
    page.allowances(comparison.allowances, leniency.deviations);
    page.list("How the files were read", notes_of(comparison));
    return page.html();
}

}  // namespace lockstep::report
