#include "trace_rows.hpp"

#include <algorithm>
#include <utility>

#include "random_play.hpp"
#include "sides/sides.hpp"

namespace lockstep {
namespace {

bool has(std::span<const std::size_t> slots, std::size_t slot) {
    return std::ranges::find(slots, slot) != slots.end();
}

}  // namespace

TraceRows::TraceRows(const Scenario& scenario, const std::filesystem::path& path, const Side& side, Judge& judge,
                     bool each_frame)
    : scenario_(scenario),
      each_frame_(each_frame),
      trace_(path, scenario.game->fields),
      player_(entered(scenario.game->reference_player(), scenario.world)),
      reference_(scenario, *player_),
      ahead_(scenario.start),
      from_(scenario.start) {
    const Fields& fields = scenario.game->fields;
    const std::vector<std::size_t> shown = scenario.game->columns(scenario.world);
    std::vector<std::size_t> absent;
    for (const std::size_t slot : fields.slots_where([&](std::size_t one) { return !has(columns(), one); })) {
        // To hold the reference to itself would show nothing.
        (has(shown, slot) || side.is_reference() ? absent : hidden_).push_back(slot);
        if (has(shown, slot)) {
            missing_.push_back(fields.slot_name(slot));
        }
    }
    judge.leave_out(absent);
    judge.borrow(hidden_);
    trace_.next(ahead_);
}

void TraceRows::read_ahead() try { has_more_ = trace_.next(ahead_); } catch (const Error&) {
    damage_ = std::current_exception();
    has_more_ = false;
}

void TraceRows::fill_in(Row& row, const Outcome& modelled) {
    const Game& game = *scenario_.game;
    Values& state = row.result.state;
    bool departs = !modelled.completed();
    for (const std::size_t slot : columns()) {
        departs = std::exchange(state[slot], ahead_[slot]) != ahead_[slot] || departs;
    }
    from_ = state;
    if (departs) {
        make_valid(game, in_scene(game, scenario_.world, row.scene), from_);
        reference_.restart(from_);
        from_ = reference_.now().state;
    }
    // Once the reference has come to another row, its hidden fields are no longer the recording's.
    row.in_step = in_step_ = !departs && (in_step_ || each_frame_);
    // Where the trace goes on, it shows for itself that the frame did not end the run.
    row.has_exit = !departs && (!modelled.goes_on() || reference_.out_of_inputs());
    row.result.outcome.exit = row.has_exit ? modelled.exit : exits::returned;

    // A port may keep bits that the model lacks, if an emulator's trace has shown that the game does.
    for (const Field& field : game.fields) {
        const auto is_its = [&](const std::string& name) { return name.starts_with(field.name + " bits"); };
        if (field.modelled_bits && std::ranges::any_of(trace_.left_out(), is_its)) {
            row.with_unmodelled_bits.push_back(&field);
        }
    }

    read_ahead();
    const bool is_outside = game.outside_model && game.outside_model(StateView(game.fields, state));
    if (row.input && reference_.was_outside()) {
        row.outside = row.marked = true;
    } else if (each_frame_) {
        row.outside = modelled.exit == exits::out_of_scope && (is_outside || !game.outside_model);
    } else if (is_outside && !has_more_) {
        row.stops = {exits::out_of_scope};
    }
}

bool TraceRows::next(Row& row) {
    if (!has_more_ && reference_.out_of_inputs()) {
        return false;
    }
    row = {.frame = frame_++, .from = from_, .restarts = (each_frame_ || reference_.was_outside()) && !ended_};
    if (row.frame != 0 && !reference_.out_of_inputs()) {
        reference_.step();
        row.input = reference_.last_input();
        row.scene = reference_.scene();
        row.restarts = (reference_.apply_settings(row.from) && !ended_) || row.restarts;
        first_release_end_.watch(row, row.from);
    }
    const Outcome modelled = reference_.now().outcome;
    row.result.state = reference_.now().state;
    if (has_more_) {
        fill_in(row, modelled);
        return true;
    }
    // A trace is not short if it ends where the model does, for that is what `run` prints.
    row.ended = ended_ = true;
    row.result.outcome = {ended, "the trace has no more rows"};
    if (!modelled.completed()) {
        row.stops = {modelled.exit};
    }
    // Nor if it ends where the first release's did. A recording has that frame's own row too.
    const std::optional<std::size_t> old_end = first_release_end_.frame();
    row.outside = modelled.exit == exits::out_of_scope || (old_end && row.frame - *old_end <= 1);
    return true;
}

std::vector<std::string> TraceRows::finish() {
    while (has_more_) {
        read_ahead();
    }
    if (damage_) {
        std::rethrow_exception(damage_);
    }
    std::vector<std::string> names = trace_.left_out();
    names.insert(names.end(), missing_.begin(), missing_.end());
    return names;
}

}  // namespace lockstep
