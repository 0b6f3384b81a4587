#include <algorithm>
#include <array>

#include "page/page.hpp"

namespace lockstep::report {
namespace {

using search::EarlierOutput;
using search::Stop;

struct StopWords {
    std::string_view name;
    std::string_view cause;
};

StopWords words_for(Stop stop) {
    constexpr std::array<StopWords, 8> words{{
        {"proof", "with a proof"},
        {"settled", "when shorter routes became scarce; --minimize frames goes on"},
        {"bins", "when no bin was left; finer --bins may go further"},
        {"seconds", "at the limit of --seconds"},
        {"steps", "at the limit of --steps"},
        {"memory", "at the limit of --memory"},
        {"memory", "when memory ran out, before the limit of --memory"},
        {"interrupted", "on a signal"},
    }};
    return words.at(static_cast<std::size_t>(stop));
}

std::string claim_text(const search::Run& run, const search::Proof& proof) {
    const search::Report& report = run.report;
    const std::string where =
        (run.request.options.part.is_whole() ? "" : " in part " + run.request.options.part.text()) +
        (proof.unmodelled == 0 ? "" : " within the model");
    const bool complete = report.stop == Stop::proof;
    const std::string routes = proof.closed || (complete && report.best.reached && !report.optimising)
                                   ? "route" + where
                                   : fmt::format("route of up to {}{}", counted(proof.frames, "frame"), where);
    if (report.best.reached && report.optimising) {
        return fmt::format("no {} does better", routes);
    }
    return fmt::format("no {} {}", routes, report.best.reached && complete ? "is shorter" : "reaches the goal");
}

/// Whether a route at hand does better than the result, by other moves or with more frames than the proof covers.
bool is_beaten(const search::Run& run) {
    const auto beats = [&](const std::optional<search::Found>& other) {
        return other && other->reached && other->beats(run.report.best);
    };
    const bool is_comparable = run.earlier && run.earlier->begins_alike && run.request.options.part.is_whole();
    return beats(run.report.given) || (is_comparable && beats(run.earlier->found));
}

/// Null for nothing.
template <class T>
Json json_if(const std::optional<T>& value, const auto& to_json) {
    return value ? Json(to_json(*value)) : Json();
}

Json found_json(const search::Found& found) {
    Json values = Json::object();
    for (const auto& [name, field, value] : found.readings) {
        values[name] = json_of(field->type, value);
    }
    return {{"found", found.reached}, {"frames", found.frames}, {"values", values}};
}

Json earlier_json(const EarlierOutput& earlier) {
    return {{"kept", earlier.is_kept()},
            {"moved_to", earlier.moved_to.empty() ? Json() : Json(earlier.moved_to)},
            {"route", json_if(earlier.found, found_json)}};
}

std::string confirmation_text(const Confirmation& confirmation) {
    std::string text;
    if (confirmation.difference) {
        text = fmt::format("NOT confirmed: {} differs from the reference.\n{}", one_line(confirmation.side),
                           difference_text(*confirmation.difference, "reference", confirmation.side));
    } else if (confirmation.frames == 0) {
        text = fmt::format("Nothing to confirm: no frame was played on {}.\n", one_line(confirmation.side));
    } else {
        text = fmt::format("Confirmed: {} agrees on {}.\n", one_line(confirmation.side),
                           counted(confirmation.frames, "frame"));
    }
    return text + lines(confirmation.notes, "  ") + allowances_text(confirmation.allowances, {});
}

Json proof_json(const search::Proof& proof) {
    return {{"frames", proof.frames},
            {"closed", proof.closed},
            {"states", proof.states},
            {"out_of_scope", proof.unmodelled}};
}

Json confirmation_json(const Confirmation& confirmation) {
    return {{"side", confirmation.side},     {"status", confirmation.difference ? "differ" : "agree"},
            {"frames", confirmation.frames}, {"not_compared", confirmation.allowances.not_compared},
            {"notes", confirmation.notes},   {"difference", json_if(confirmation.difference, difference_json)}};
}

/// Empty if there is no proof.
std::string proof_text(const search::Run& run) {
    if (!run.report.proof || (run.report.best.reached && run.report.best.frames == 0 && !run.report.optimising)) {
        return {};
    }
    const search::Proof& proof = *run.report.proof;
    const bool is_whole = run.report.stop == Stop::proof && proof.unmodelled == 0 && !is_beaten(run);
    std::string text =
        fmt::format("{}: {}{} ({}).\n  With the moves {}\n", is_whole ? "Proved" : "Proved only this much",
                    is_beaten(run) ? "with these moves, " : "", claim_text(run, proof),
                    counted(proof.states, "distinct state"), run.report.moves);
    if (proof.unmodelled != 0) {
        text += fmt::format("  The model has bounds: {} left it and could not be followed\n",
                            counted(proof.unmodelled, "frame"));
    }
    return text;
}

/// How the result compares with the scenario's own later inputs, if it has any.
std::string given_text(const search::Report& report) {
    if (!report.given) {
        return {};
    }
    const search::Found& given = *report.given;
    if (!given.reached) {
        return fmt::format("The scenario's own inputs do not reach the goal; {}.", given.text());
    }
    std::string verdict = "Nothing better was found";
    if (given.beats(report.best)) {
        verdict = "That is better, but longer than --frames allows";
    } else if (report.best.cost < given.cost) {
        verdict = "This one does better";
    } else if (report.best.frames < given.frames) {
        verdict = fmt::format("This one is {} shorter", counted(given.frames - report.best.frames, "frame"));
    }
    return fmt::format("The scenario's own inputs are a {}. {}.", given.text(), verdict);
}

/// What became of an earlier output, if there was one.
std::string earlier_text(const search::Run& run) {
    if (!run.earlier) {
        return {};
    }
    const EarlierOutput& earlier = *run.earlier;
    const std::string file = one_line(earlier.file);
    const bool reaches = earlier.found && earlier.found->reached;
    const std::string route =
        reaches ? earlier.found->text() + (earlier.begins_alike ? "" : ", from another beginning") : "";
    const std::string moved = fmt::format("Moved the earlier {} to {}", file, one_line(earlier.moved_to));
    using enum EarlierOutput::Fate;
    switch (earlier.fate) {
        case kept_as_better: return fmt::format("Kept {}, which has a better {}. --force replaces it.", file, route);
        case kept_for_a_miss: return fmt::format("Kept {}{}.", file, reaches ? ", which has a " + route : " as it was");
        case kept_for_want_of_confirmation:
            return fmt::format("Kept {}, as the new route is not confirmed. It has a {}.", file, route);
        case moved_as_other: return moved + ", as it has another world or beginning.";
        case moved_as_refuted: return fmt::format("{}, as it is not confirmed. It has a {}.", moved, route);
        case moved_with_its_trace: return moved + ", with its trace.";
        case replaced: break;
    }
    return reaches ? fmt::format("Replaced a {}.", route) : "Replaced a scenario that does not reach this goal.";
}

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
    const search::Options& options = run.request.options;
    std::string proof = proof_text(run);
    std::erase(proof, '\n');
    Rows rows{
        {"frames played", grouped(report.steps) + (report.resumed ? ", counting those before the checkpoint" : "")},
        {"stopped", std::string(words_for(report.stop).cause)},
        {"moves", report.moves},
        {"seed", fmt::to_string(options.seed)},
        {"found by", std::string(report.found_by ? search::name_of(*report.found_by) : "")},
        {"proof", proof},
        {"given", given_text(report)},
        {"earlier output", earlier_text(run)},
        {"part", options.part.is_whole() ? "" : options.part.text()}};
    std::erase_if(rows, [](const Row& row) { return row.back().empty(); });
    rows.insert(rows.begin(), Row(2));  // A blank header.
    return rows;
}

}  // namespace

std::string search_text(const search::Run& run) {
    const search::Report& report = run.report;
    std::string text = fmt::format("{} {}\n", report.best.reached ? "Found a" : "No route found;", report.best.text());
    const auto add_line = [&](const std::string& line) { text += line.empty() ? "" : line + '\n'; };
    add_line(given_text(report));
    text += proof_text(run);
    text += fmt::format("Played {} with seed {}{}, and stopped {}.\n", counted(report.steps, "frame"),
                        run.request.options.seed, report.resumed ? ", counting those before the checkpoint" : "",
                        words_for(report.stop).cause);
    if (run.confirmation) {
        text += confirmation_text(*run.confirmation);
    }
    add_line(earlier_text(run));
    if (!run.output.empty()) {
        text += fmt::format("Wrote {}{}\n", one_line(run.output),
                            report.best.reached ? "" : ", which does not reach the goal");
    }
    return printable(text);
}

std::string search_json(const search::Run& run) {
    const search::Report& report = run.report;
    const search::Options& options = run.request.options;
    Json json = found_json(report.best);
    json.update({{"proved", report.stop == Stop::proof && !is_beaten(run)},
                 {"given", json_if(report.given, found_json)},
                 {"method", report.found_by ? Json(search::name_of(*report.found_by)) : Json()},
                 {"stopped", words_for(report.stop).name},
                 {"proof", json_if(report.proof, proof_json)},
                 {"moves", report.moves},
                 {"steps", report.steps},
                 {"seed", options.seed},
                 {"shard", options.part.is_whole() ? Json() : Json(options.part.text())},
                 {"resumed", report.resumed},
                 {"output", run.output.empty() ? Json() : Json(run.output)},
                 {"earlier", json_if(run.earlier, earlier_json)},
                 {"confirmation", json_if(run.confirmation, confirmation_json)}});
    return json_report(json);
}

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
