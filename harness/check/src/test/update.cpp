#include "check/update.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "check/lockstep.hpp"
#include "first_release_end.hpp"
#include "formats/case_files.hpp"
#include "formats/packed_file.hpp"
#include "formats/scenario_file.hpp"
#include "formats/signals.hpp"
#include "formats/trace_file.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

std::string loss_of_a_recording(const Side& side) {
    return fmt::format("it was recorded from the real game, and {} is not that", side.name());
}

/// How a side's play of a scenario departs from the reference's.
struct Departure {
    /// `test` takes hidden fields from the reference until a column differs, so a trace needs those that differ first.
    std::vector<std::size_t> hidden_slots;
    std::optional<std::size_t> unplayable_frame;  ///< The side stops there, and the reference does not.
};

Departure departure_of(const Scenario& scenario, const Side& side, std::span<const std::size_t> columns) {
    const Game& game = *scenario.game;
    const std::vector<std::size_t> shown = game.columns(scenario.world);
    const auto reference = entered(game.reference_player(), scenario.world);
    const auto player = entered(side.player(), scenario.world);
    PlayedRows rows(scenario, *player);
    Judge judge(game.fields, {}, side.name());
    Departure departure;
    bool in_step = true;
    std::optional<std::size_t> reference_stop;
    FirstReleaseEnd first_release_end(scenario);
    for (Lockstep loop(rows, *reference, judge); loop.next() && !loop.row().ended;) {
        first_release_end.watch(loop.row(), loop.before());
        if (loop.played() != nullptr && !loop.played()->outcome.completed()) {
            reference_stop = loop.row().frame;
        }
        const std::vector<std::size_t> differing =
            loop.row().frame == 0 ? std::vector<std::size_t>() : loop.differing_slots();
        in_step = in_step && departure.hidden_slots.empty() &&
                  std::ranges::find_first_of(differing, columns) == differing.end();
        if (in_step) {
            std::ranges::set_difference(differing, shown, std::back_inserter(departure.hidden_slots));
        }
    }
    if (rows.stop() != reference_stop && rows.stop() != first_release_end.frame()) {
        departure.unplayable_frame = rows.stop();
    }
    return departure;
}

/// The trace that is there, against the one that would take its place.
struct TraceChange {
    std::size_t old_rows = 0;
    std::size_t new_rows = 0;
    std::optional<std::size_t> first_frame;  ///< On which both have a row, and not the same.
};

TraceChange change_between(TraceReader& old, std::string_view fresh, const Fields& fields) {
    TraceChange change{.new_rows = static_cast<std::size_t>(std::ranges::count(fresh, '\n')) - 1};
    Values row(fields.slots());
    for (; old.next(row); ++change.old_rows) {
        fresh.remove_prefix(fresh.find('\n') + 1);
        std::string cells = trace_row(fields, old.columns(), change.old_rows, row);
        cells.pop_back();
        const bool is_same = fresh.starts_with(cells + '\n') || fresh.starts_with(cells + ',');
        if (!is_same && !fresh.empty() && !change.first_frame) {
            change.first_frame = change.old_rows;
        }
    }
    return change;
}

std::string words_for(const TraceChange& change, std::size_t new_columns) {
    std::vector<std::string> parts;
    if (change.first_frame) {
        parts.push_back(fmt::format("from frame {} on", *change.first_frame));
    }
    if (change.new_rows != change.old_rows) {
        parts.push_back(fmt::format("{} rows in place of {}", change.new_rows, change.old_rows));
    }
    if (new_columns != 0) {
        parts.emplace_back("with columns for hidden fields that are not as the reference has them");
    }
    return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace

std::optional<Update> update_trace(const Scenario& scenario, const fs::path& path, const Side& side,
                                   const IsRecording& is_recording) {
    const Fields& fields = scenario.game->fields;
    if (std::ranges::any_of(scenario.inputs,
                            [](const InputRun& run) { return !run.circumstances().outside.empty(); })) {
        throw Error(path.string() +
                    ": it has frames outside the model, so only the whole game can record its trace; import it again");
    }
    const fs::path file = trace_beside(path);
    std::optional<TraceReader> old;
    std::vector<std::size_t> columns = scenario.game->columns(scenario.world);
    if (exists(file)) {
        old.emplace(file, fields);
        columns.assign(old->columns().begin(), old->columns().end());
    }
    std::string old_header = trace_header(fields, columns);
    old_header.pop_back();
    const Departure departure = side.is_reference() ? Departure() : departure_of(scenario, side, columns);
    std::ranges::copy(departure.hidden_slots, std::back_inserter(columns));
    Update update{path, {file, FileKind::trace, Claim::implied, record_trace(scenario, side, columns)}};
    update.real_code = side.real_code();
    if (!old && departure.unplayable_frame) {
        throw Error(fmt::format("{}: {} cannot play frame {}, so its trace would be cut short", path.string(),
                                side.name(), *departure.unplayable_frame));
    }
    if (!old) {
        return update;
    }

    Output& output = update.output;
    output.claim = Claim::updated;
    const TraceChange change = change_between(*old, output.contents, fields);
    update.change = words_for(change, departure.hidden_slots.size());
    if (update.change.empty()) {
        return std::nullopt;
    }
    if (update.real_code.empty() && (is_from_real_code(path, scenario.about) || (is_recording && is_recording(file)))) {
        output.loss = loss_of_a_recording(side);
    } else if (!output.contents.starts_with(old_header + '\n') && !output.contents.starts_with(old_header + ',')) {
        output.loss = side.name() + " reports only " + output.contents.substr(0, output.contents.find('\n'));
    } else if (const std::vector<std::string> others = old->left_out(); !others.empty()) {
        output.loss =
            fmt::format("it has what lockstep does not record: {:.200}", fmt::to_string(fmt::join(others, ", ")));
    } else if (departure.unplayable_frame) {
        output.loss = fmt::format("{} cannot play frame {}", side.name(), *departure.unplayable_frame);
    } else if (change.new_rows < change.old_rows) {
        output.loss = fmt::format("its {} rows would become {}", change.old_rows, change.new_rows);
    }
    if (file.stem() != path.stem()) {  // NAME.csv.gz
        output.contents = gzip(output.contents);
    }
    return update;
}

Update update_call(SavedCall call, const fs::path& path, const JsonNode& root, const Result& played, const Side& side) {
    const auto kept = [&](std::string_view key) {
        const auto node = root.find(key);
        return std::string(node ? node->text() : "");
    };
    const auto is_given = [&](const Field& field) {
        return played.outcome.completed() && played.outcome.reports(field.slot);
    };
    Update update{.case_file = path, .output = {path, FileKind::saved_call, Claim::updated}};
    update.real_code = side.real_code();
    std::vector<std::string_view> changed;
    for (const Field* field : call.expected) {
        if (!is_given(*field)) {
            update.output.loss = fmt::format("{} does not report {}", side.name(), field->name);
        }
        if (!is_given(*field) ||
            !std::ranges::equal(field->in(std::span(call.after)), field->in(std::span(played.state)))) {
            changed.emplace_back(field->name);
        }
    }
    if (call.exit != played.outcome.exit) {
        changed.emplace_back("exit");
    }
    update.change = fmt::format("in {}", fmt::join(changed, ", "));
    if (update.real_code.empty() && is_from_real_code(path, "")) {
        update.output.loss = loss_of_a_recording(side);
    }
    call.after = played.state;
    call.exit = played.outcome.exit;
    call.expected = call.routine->fields.where(is_given);
    update.output.contents = saved_call_text(call, kept("world"), path, kept("about"));
    return update;
}

void write_updates(std::vector<Update>& updates, Outputs& outputs) {
    std::vector<Output> files;
    for (Update& update : updates) {
        if (!update.real_code.empty() && !exists(origin_beside(update.case_file))) {
            files.push_back(origin_output(update.case_file, update.real_code));
        }
        Output& output = update.output;
        files.push_back({output.path, output.kind, output.claim, std::move(output.contents), output.loss});
    }
    const Uninterrupted whole;
    outputs.write(std::move(files));
    for (const Update& update : updates) {
        if (update.real_code.empty()) {
            remove_origin(update.case_file);
        }
    }
}

}  // namespace lockstep
