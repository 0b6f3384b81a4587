#include "check/filming.hpp"
#include "page/page.hpp"
#include "report/search_report.hpp"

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

Rows statistics(const search::Run& run) {
    const search::Report& report = run.report;
    Rows rows{
        {"", ""},
        {"frames played", grouped(report.steps) + (report.resumed ? ", counting those before the checkpoint" : "")},
        {"stopped", std::string(cause_of(report.stop))},
        {"moves", report.moves},
        {"seed", fmt::to_string(run.request.options.seed)}};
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
    if (!run.request.options.part.is_whole()) {
        rows.push_back({"part", run.request.options.part.text()});
    }
    return rows;
}

}  // namespace

std::string search_page(const search::Run& run) {
    const search::Report& report = run.report;
    const Difference* refutation = run.refutation();
    const std::string_view found = refutation == nullptr ? "Route found" : "Route not confirmed";
    Page page("search", run.has_route() ? Tone::good : Tone::bad, report.best.reached ? found : "No route found",
              report.best.text());
    page.fact("From", run.request.scenario_file);
    page.fact("Goal", run.request.options.goal.value_or(""));
    page.fact("Maximize", run.request.options.maximize.value_or(""));
    page.fact("Minimize", run.request.options.minimize.value_or(""));
    page.fact("Written to", run.output);
    if (refutation != nullptr) {
        const Side& side = *run.request.confirm;
        Case one = case_of("Not confirmed on " + side.name(), *refutation, "reference", side.name());
        one.try_filming([&] { return film_refutation(report.scenario, side, *refutation); });
        page.add(one, {});
    }
    page.add(route_case(report, run.request.from()), {});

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
