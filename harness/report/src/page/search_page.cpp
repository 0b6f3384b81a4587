#include "page/page.hpp"
#include "report/pages.hpp"

namespace lockstep::report {
namespace {

Case route_case(const search::Report& report, std::size_t from) {
    Case route{.title = report.best.reached ? "The route" : "The nearest that it came",
               .brief = counted(report.best.frames, "frame"),
               .about = report.scenario.about,
               .sides = {report.best.reached ? "route" : "nearest", ""},
               .mark = static_cast<Value>(from),
               .mark_label = "the search begins"};
    std::ranges::transform(report.best.readings, std::back_inserter(route.plotted), &search::Reading::name);
    route.try_filming([&] { return film_route(report.scenario); });
    return route;
}

Rows statistics(const SearchRun& run) {
    const search::Report& report = run.report;
    Rows rows{
        {"", ""},
        {"frames played", grouped(report.steps) + (report.resumed ? ", counting those before the checkpoint" : "")},
        {"stopped", std::string(cause_of(report.stop))},
        {"moves", report.moves},
        {"seed", fmt::to_string(run.options.seed)}};
    if (report.found_by) {
        rows.push_back({"found by", std::string(search::name_of(*report.found_by))});
    }
    if (std::string proof = proof_text(run); !proof.empty()) {
        std::erase(proof, '\n');
        rows.push_back({"proof", proof});
    }
    for (const Row& row : {Row{"given", given_text(report)}, Row{"earlier output", earlier_text(run)}}) {
        if (!row.back().empty()) {
            rows.push_back(row);
        }
    }
    if (!run.options.part.is_whole()) {
        rows.push_back({"part", run.options.part.text()});
    }
    return rows;
}

}  // namespace

std::string search_page(const SearchRun& run, const std::string& scenario, std::size_t from, const Side* confirming) {
    const search::Report& report = run.report;
    const Difference* refutation =
        run.confirmation && run.confirmation->difference ? &*run.confirmation->difference : nullptr;
    const std::string_view found = refutation == nullptr ? "Route found" : "Route not confirmed";
    Page page("search", report.best.reached && refutation == nullptr ? Tone::good : Tone::bad,
              report.best.reached ? found : "No route found", found_text(report.best));
    page.fact("From", scenario);
    page.fact("Goal", run.options.goal.value_or(""));
    page.fact("Maximize", run.options.maximize.value_or(""));
    page.fact("Minimize", run.options.minimize.value_or(""));
    page.fact("Written to", run.output);
    if (refutation != nullptr) {
        Case one = case_of("Not confirmed on " + confirming->name(), *refutation, "reference", confirming->name());
        one.try_filming([&] { return film_refutation(report.scenario, *confirming, *refutation); });
        page.add(one, {});
    }
    page.add(route_case(report, from), {});

    page.table("The search", statistics(run), "<<");
    const Game& game = *report.scenario.game;
    std::vector<std::string> oracle{
        fmt::format("It played on the reference of {}, which follows {}.", game.name, game.follows)};
    if (const auto& confirmation = run.confirmation) {
        oracle.push_back(fmt::format("{} agrees on {}{}.", confirmation->side, counted(confirmation->frames, "frame"),
                                     refutation == nullptr ? "" : ", and then differs"));
        std::ranges::copy(confirmation->notes, std::back_inserter(oracle));
    }
    page.list("The oracle", oracle);
    page.allowances(run.confirmation ? run.confirmation->allowances : Allowances(), {});
    return page.html();
}

}  // namespace lockstep::report
