#include "report/search_report.hpp"

#include <algorithm>
#include <array>

#include "formats/json_output.hpp"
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

std::string claim_text(const SearchRun& run, const search::Proof& proof) {
    const search::Report& report = run.report;
    const std::string where = (run.options.part.is_whole() ? "" : " in part " + run.options.part.text()) +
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
bool is_beaten(const SearchRun& run) {
    const auto beats = [&](const std::optional<search::Found>& other) {
        return other && other->reached && other->beats(run.report.best);
    };
    const bool is_rival = run.earlier && run.earlier->begins_alike && run.options.part.is_whole();
    return beats(run.report.given) || (is_rival && beats(run.earlier->found));
}

JsonObject found_json(const search::Found& found) {
    JsonObject values;
    for (const auto& [name, field, value] : found.readings) {
        values.raw(name, value_json(field->type, value));
    }
    return JsonObject().plain("found", found.reached).plain("frames", found.frames).raw("values", values.str());
}

std::string earlier_json(const EarlierOutput& earlier) {
    return JsonObject()
        .plain("kept", earlier.is_kept())
        .raw("moved_to", earlier.moved_to.empty() ? "null" : json_string(earlier.moved_to))
        .raw("route", earlier.found ? found_json(*earlier.found).str() : "null")
        .str();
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
        .raw("difference", confirmation.difference ? json_line(difference_json(*confirmation.difference)) : "null")
        .str();
}

}  // namespace

std::string proof_text(const SearchRun& run) {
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

std::string given_text(const search::Report& report) {
    if (!report.given) {
        return {};
    }
    const search::Found& given = *report.given;
    if (!given.reached) {
        return fmt::format("The scenario's own inputs do not reach the goal; {}.", found_text(given));
    }
    std::string verdict = "Nothing better was found";
    if (given.beats(report.best)) {
        verdict = "That is better, but longer than --frames allows";
    } else if (report.best.cost < given.cost) {
        verdict = "This one does better";
    } else if (report.best.frames < given.frames) {
        verdict = fmt::format("This one is {} shorter", counted(given.frames - report.best.frames, "frame"));
    }
    return fmt::format("The scenario's own inputs are a {}. {}.", found_text(given), verdict);
}

std::string earlier_text(const SearchRun& run) {
    if (!run.earlier) {
        return {};
    }
    const EarlierOutput& earlier = *run.earlier;
    const std::string file = one_line(earlier.file);
    const bool reaches = earlier.found && earlier.found->reached;
    const std::string route =
        reaches ? found_text(*earlier.found) + (earlier.begins_alike ? "" : ", from another beginning") : "";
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
    const auto add_line = [&](const std::string& line) { text += line.empty() ? "" : line + '\n'; };
    add_line(given_text(report));
    text += proof_text(run);
    text += fmt::format("Played {} with seed {}{}, and stopped {}.\n", counted(report.steps, "frame"), run.options.seed,
                        report.resumed ? ", counting those before the checkpoint" : "", cause_of(report.stop));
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

std::string search_json(const SearchRun& run) {
    const search::Report& report = run.report;
    return found_json(report.best)
        .plain("proved", report.stop == Stop::proof && !is_beaten(run))
        .raw("given", report.given ? found_json(*report.given).str() : "null")
        .raw("method", report.found_by ? json_string(search::name_of(*report.found_by)) : "null")
        .text("stopped", words_for(report.stop).name)
        .raw("proof", report.proof ? proof_json(*report.proof) : "null")
        .text("moves", report.moves)
        .plain("steps", report.steps)
        .plain("seed", run.options.seed)
        .raw("shard", run.options.part.is_whole() ? "null" : json_string(run.options.part.text()))
        .plain("resumed", report.resumed)
        .raw("output", run.output.empty() ? "null" : json_string(run.output))
        .raw("earlier", run.earlier ? earlier_json(*run.earlier) : "null")
        .raw("confirmation", run.confirmation ? confirmation_json(*run.confirmation) : "null")
        .line();
}

}  // namespace lockstep::report
