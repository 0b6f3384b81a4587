#include "report/search_report.hpp"

#include <algorithm>
#include <array>

#include "formats/state_json.hpp"
#include "report/json_text.hpp"
#include "report/reports.hpp"
#include "report/text.hpp"
#include "wording.hpp"

namespace lockstep::report {
namespace {

using search::Stop;

struct StopWords {
    std::string_view name;
    std::string_view cause;
};

StopWords words_for(Stop stop) {
    constexpr std::array<StopWords, 7> words{{
        {"proof", "with a proof"},
        {"settled", "when shorter routes became scarce; --minimize frames goes on"},
        {"bins", "when no bin was left; finer --bins may go further"},
        {"seconds", "at the limit of --seconds"},
        {"steps", "at the limit of --steps"},
        {"memory", "at the limit of --memory"},
        {"interrupted", "on a signal"},
    }};
    return words.at(static_cast<std::size_t>(stop));
}

std::string claim_text(const SearchRun& run, const search::Proof& proof) {
    const search::Report& report = run.report;
    const std::string where = run.options.part.is_whole() ? "" : " in part " + run.options.part.text();
    const bool complete = report.stop == Stop::proof;
    const std::string routes = proof.closed || (complete && report.best.reached && !report.optimising)
                                   ? "route" + where
                                   : fmt::format("route of up to {}{}", counted(proof.frames, "frame"), where);
    if (report.best.reached && report.optimising) {
        return fmt::format("no {} does better", routes);
    }
    return fmt::format("no {} {}", routes, report.best.reached && complete ? "is shorter" : "reaches the goal");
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

std::string proof_json(const search::Proof& proof) {
    return JsonObject()
        .plain("frames", proof.frames)
        .plain("closed", proof.closed)
        .plain("states", proof.states)
        .plain("out_of_scope", proof.unmodelled)
        .str();
}

std::string confirmation_json(const Confirmation& confirmation) {
    return JsonObject()
        .text("side", confirmation.side)
        .text("status", confirmation.difference ? "differ" : "agree")
        .plain("frames", confirmation.frames)
        .raw("not_compared", json_strings(confirmation.allowances.not_compared))
        .raw("notes", json_strings(confirmation.notes))
        .raw("difference", confirmation.difference ? difference_json(*confirmation.difference) : "null")
        .str();
}

}  // namespace

std::string proof_text(const SearchRun& run) {
    if (!run.report.proof || (run.report.best.reached && run.report.best.frames == 0 && !run.report.optimising)) {
        return {};
    }
    const search::Proof& proof = *run.report.proof;
    std::string text = fmt::format("{}: {} ({}).\n  With the moves {}\n",
                                   run.report.stop == Stop::proof ? "Proved" : "Proved only this much",
                                   claim_text(run, proof), counted(proof.states, "distinct state"), run.report.moves);
    if (proof.unmodelled != 0) {
        text += fmt::format("  and within the model: {} left it and could not be followed\n",
                            counted(proof.unmodelled, "frame"));
    }
    return text;
}

std::string_view cause_of(Stop stop) {
    return words_for(stop).cause;
}

std::string found_text(const search::Found& found) {
    std::vector<std::string> values;
    for (const auto& [name, field, value] : found.readings) {
        const auto named = std::ranges::find(field->names, value, &NamedValue::value);
        values.push_back(name + ' ' + (named != field->names.end() ? named->name : to_text(field->type, value)));
    }
    return fmt::format("{} {}: {}", found.reached ? "route of" : "nearest after", counted(found.frames, "frame"),
                       fmt::join(values, ", "));
}

std::string search_text(const SearchRun& run) {
    const search::Report& report = run.report;
    std::string text =
        fmt::format("{} {}\n", report.best.reached ? "Found a" : "No route found;", found_text(report.best));
    text += proof_text(run);
    text += fmt::format("Played {} with seed {}{}, and stopped {}.\n", counted(report.steps, "frame"), run.options.seed,
                        report.resumed ? ", counting those before the checkpoint" : "", cause_of(report.stop));
    if (run.confirmation) {
        text += confirmation_text(*run.confirmation);
    }
    if (!run.output.empty()) {
        text += fmt::format("Wrote {}{}\n", one_line(run.output),
                            report.best.reached ? "" : ", which does not reach the goal");
    }
    return printable(text);
}

std::string search_json(const SearchRun& run) {
    const search::Report& report = run.report;
    JsonObject values;
    for (const auto& [name, field, value] : report.best.readings) {
        values.raw(name, value_json(field->type, value));
    }
    return JsonObject()
        .plain("found", report.best.reached)
        .plain("proved", report.stop == Stop::proof)
        .plain("frames", report.best.frames)
        .raw("values", values.str())
        .raw("method", report.found_by ? json_string(search::name_of(*report.found_by)) : "null")
        .text("stopped", words_for(report.stop).name)
        .raw("proof", report.proof ? proof_json(*report.proof) : "null")
        .text("moves", report.moves)
        .plain("steps", report.steps)
        .plain("seed", run.options.seed)
        .raw("shard", run.options.part.is_whole() ? "null" : json_string(run.options.part.text()))
        .plain("resumed", report.resumed)
        .raw("output", run.output.empty() ? "null" : json_string(run.output))
        .raw("confirmation", run.confirmation ? confirmation_json(*run.confirmation) : "null")
        .line();
}

}  // namespace lockstep::report
