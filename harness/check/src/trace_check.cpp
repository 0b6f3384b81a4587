#include "trace_check.hpp"

#include <algorithm>
#include <deque>

#include <fmt/format.h>

#include "check/hints.hpp"
#include "check/judge.hpp"
#include "check/playback.hpp"
#include "formats/state_json.hpp"
#include "frame_probe.hpp"
#include "recording.hpp"
#include "sides/port_failure.hpp"

namespace lockstep {
namespace {

constexpr std::size_t leading_frames = 3;

class TraceCheck {
public:
    TraceCheck(const Scenario& scenario, const std::filesystem::path& path, const Side& side, Player& player,
               const TestOptions& options)
        : scenario_(scenario),
          game_(*scenario.game),
          path_(path),
          side_(side),
          player_(player),
          options_(options),
          recording_(scenario, trace_beside(path)),
          judge_(game_.fields, options.leniency, path.generic_string()),
          play_(scenario, player) {
        const std::vector<std::size_t> shown = game_.columns(scenario.world);
        std::vector<std::size_t> absent;
        for (std::size_t slot = 0; slot < game_.fields.slots(); ++slot) {
            if (std::ranges::count(recording_.columns(), slot) != 0) {
                continue;
            }
            const bool is_shown = std::ranges::binary_search(shown, slot);
            (is_shown || side.is_reference() ? absent : hidden_).push_back(slot);
            if (is_shown) {
                tally_.allowances.not_compared.insert(game_.fields.slot_name(slot));
            }
        }
        judge_.leave_out(absent);
        judge_.borrow(hidden_);
    }

    TestRun run() {
        try {
            play_to_the_end();
        } catch (const PortFailure& crash) {
            if (tally_.groups.empty()) {
                throw;
            }
            tally_.errors.push_back(broken_case(path_, crash));
        }
        // A damaged trace is no verdict on the side, wherever the damage is.
        while (recording_.next_row()) {
        }
        std::ranges::copy(recording_.left_out(),
                          std::inserter(tally_.allowances.not_compared, tally_.allowances.not_compared.end()));
        const Allowances allowances = judge_.take_allowances();
        tally_.allowances.add(allowances);
        diagnose();
        if (!declined_.empty()) {
            if (tally_.frames == 0 && tally_.failures.empty()) {
                throw Skipped(declined_);
            }
            tally_.skipped.push_back({path_, "only the rows from which the port would not start: " + declined_, true});
        }
        // Row 0 shows what the reference makes of a start, but any other side is only handed it.
        if (tally_.failures.empty() && tally_.frames == 0 && !stopped_ && !side_.is_reference()) {
            throw Skipped("it has no frame to compare");
        }
        if (tally_.failures.empty()) {
            tally_.passes.push_back(path_);
            tally_.stopped = stopped_ ? 1 : 0;
            tally_.stopped_at_once = tally_.frames == 0 && !side_.is_reference() ? 1 : 0;
            tally_.close = allowances.exact() ? 0 : 1;
        }
        return std::move(tally_);
    }

private:
    struct Row {
        std::size_t frame;
        Input input;
        Values state;
    };

    /// A failing frame, kept until the replay is over and the player is free for experiments.
    struct Suspect {
        Values start;
        Input input;
    };

    void play_to_the_end() {
        recording_.next_row();
        bool going = compare_row();
        while (going && recording_.next_row()) {
            going = play_row();
        }
        if (going) {
            check_that_the_side_ends_too();
        }
    }

    /// These three return whether to go on.
    bool play_row() {
        if (play_.over() && !note_early_end()) {
            return false;
        }
        const bool restarted = restart_if_needed();
        if (restarted) {
            play_.step();
        } else {
            play_.pass();
        }
        modelled_ = recording_.play(play_.last_input()).exit != exits::out_of_scope;
        if (restarted) {
            return compare_row();
        }
        ++tally_.rows_skipped;
        Values recorded;
        recording_.complete(recorded, restart_);
        remember(std::move(recorded));
        return true;
    }

    /// False if the port declines, which must not cost what the other rows have shown.
    bool restart_if_needed() {
        try {
            if (options_.each_frame || judge_.excused()) {
                play_.restart(restart_);
            }
            return true;
        } catch (const Skipped& skipped) {
            declined_ = skipped.what();
            return false;
        }
    }

    bool note_early_end() {
        const std::string cause = play_.out_of_inputs()
                                      ? "the scenario has no more inputs"
                                      : fmt::format("the frame before took the exit {}", play_.now().outcome.exit);
        if (play_.out_of_inputs() || (play_.now().outcome.completed() && !judge_.excused())) {
            note({.frame = play_.frame() + 1, .port = {std::string(ended), cause}}, {});
            return options_.each_frame && !play_.out_of_inputs();
        }
        return true;
    }

    bool compare_row() {
        const Values start = restart_;
        Result recorded;
        recording_.complete(recorded.state, restart_);
        Result played = play_.now();
        drop_unmodelled_bits(played.state);
        // Where the trace goes on, it shows that the frame did not end the run.
        const Outcome* known = recording_.outcome();
        // Once the reference has come to another row, its hidden fields are no longer the recording's.
        reference_in_step_ = known != nullptr && (reference_in_step_ || options_.each_frame);
        judge_.set_in_step(reference_in_step_);
        at_an_end_ = known != nullptr && !known->goes_on();
        if (played.outcome.completed()) {
            recorded.outcome.exit =
                at_an_end_ || (known != nullptr && play_.out_of_inputs()) ? known->exit : played.outcome.exit;
        }
        const bool outside = game_.outside_model && game_.outside_model(StateView(game_.fields, recorded.state));
        if (options_.each_frame && !modelled_ && (outside || !game_.outside_model)) {
            ++tally_.outside;
            stopped_ = true;
            play_.forget_exit();
        } else if (played.outcome.exit == exits::out_of_scope && outside && !options_.each_frame &&
                   !recording_.next_row()) {
            stopped_ = true;
            return false;
        } else if (judge_(before(), recorded, played) == Verdict::agree) {
            tally_.frames += play_.frame() == 0 ? 0 : 1;
        } else {
            note(describe(recorded, played), {start, play_.last_input()});
            if (!options_.each_frame) {
                look_for_a_shift(recorded, played);
                return false;
            }
        }
        remember(std::move(recorded.state));
        return true;
    }

    /// A port may keep bits that the model lacks, if an emulator's trace has shown that the game does.
    void drop_unmodelled_bits(Values& played) const {
        for (const Field& field : game_.fields) {
            const auto is_its = [&](const std::string& name) { return name.starts_with(field.name + " bits"); };
            if (field.modelled_bits && (played[field.slot] & ~*field.modelled_bits) != 0 &&
                std::ranges::any_of(recording_.left_out(), is_its)) {
                played[field.slot] = UnmodelledBits().drop(field, played[field.slot]);
            }
        }
    }

    void remember(Values row) {
        history_.push_back({play_.frame(), play_.last_input(), std::move(row)});
        if (history_.size() > leading_frames) {
            history_.pop_front();
        }
    }

    /// A trace is not short if it ends where the model does, for that is what `run` prints.
    void check_that_the_side_ends_too() {
        if (play_.over() || at_an_end_ || !restart_if_needed()) {
            return;
        }
        play_.step();
        const Outcome& played = play_.now().outcome;
        const std::string_view modelled = recording_.play(play_.last_input()).exit;
        stopped_ = !played.completed() && (modelled == played.exit || modelled == exits::out_of_scope);
        if (!stopped_) {
            Difference difference{.frame = play_.frame(),
                                  .original = {std::string(ended), "the trace has no more rows"}};
            if (!played.completed()) {
                difference.port = {std::string(played.exit), played.cause};
            }
            note(std::move(difference), {});
        }
    }

    std::span<const Value> before() const {
        return history_.empty() ? std::span<const Value>() : history_.back().state;
    }

    Difference describe(const Result& recorded, const Result& played) const {
        Difference difference = difference_between(game_.fields, before(), recorded, played);
        difference.frame = play_.frame();
        difference.input = input_members(game_, play_.last_input());
        for (const Row& row : history_) {
            LeadingFrame& leading =
                difference.leading.emplace_back(LeadingFrame{row.frame, input_members(game_, row.input)});
            for (std::size_t slot = 0; slot < row.state.size() && played.outcome.completed(); ++slot) {
                if (recorded.state[slot] != played.state[slot]) {
                    leading.values.push_back(
                        {game_.fields.slot_name(slot), game_.fields.owner_of(slot).type, row.state[slot]});
                }
            }
        }
        const auto differs = [&](std::size_t slot) { return recorded.state[slot] != played.state[slot]; };
        if (const auto slot = std::ranges::find_if(hidden_, differs);
            slot != hidden_.end() && played.outcome.completed()) {
            difference.hints.push_back(fmt::format("{} is not in the trace, so its value there is the reference's",
                                                   game_.fields.owner_of(*slot).name));
        }
        if (!history_.empty()) {
            difference.start = list_values(game_.fields, before(), scenario_.start);
        }
        return difference;
    }

    void note(Difference difference, Suspect suspect) {
        std::vector<std::string> fields;
        if (difference.original.exit != difference.port.exit) {
            fields.emplace_back("exit");
        }
        std::ranges::transform(difference.fields, std::back_inserter(fields), &FieldDifference::name);
        if (const auto group = std::ranges::find(tally_.groups, fields, &FaultGroup::fields);
            group != tally_.groups.end()) {
            ++group->rows;
            return;
        }
        tally_.groups.push_back({std::move(fields), 1, 1, {path_, std::move(difference)}});
        suspects_.push_back(std::move(suspect));
    }

    void look_for_a_shift(const Result& recorded, const Result& played) {
        const auto differs = [&](std::size_t slot) { return recorded.state[slot] != played.state[slot]; };
        if (!played.outcome.completed() || std::ranges::none_of(recording_.columns(), differs)) {
            return;
        }
        std::vector<Values> recorded_rows{recorded.state};
        std::vector<Values> played_rows{play_.now().state};
        while (played_rows.size() < rows_for_shift && !play_.over() && recording_.next_row()) {
            try {
                play_.step();
            } catch (const Error&) {
                // A port that has gone astray may well fail, and that must not cost the difference.
                break;
            }
            recorded_rows.push_back(recording_.row());
            played_rows.push_back(play_.now().state);
        }
        Judge aside = judge_;
        aside.note_omissions(play_.now().outcome);
        for (std::vector<Values>* rows : {&recorded_rows, &played_rows}) {
            std::ranges::for_each(*rows, [&](Values& row) { aside.blank_unseen(row); });
        }
        if (std::string hint = shift_hint(recorded_rows, played_rows); !hint.empty()) {
            tally_.groups.back().example.difference.hints = {std::move(hint)};  // It accounts for every value.
        }
    }

    /// The reference stands in for the recording, which can say nothing of other states.
    void diagnose() {
        if (tally_.groups.empty()) {
            return;
        }
        judge_.set_in_step(true);
        const auto reference = game_.reference_player();
        reference->enter(scenario_.world);
        for (std::size_t i = 0; i < suspects_.size(); ++i) {
            Difference& difference = tally_.groups[i].example.difference;
            if (!suspects_[i].start.empty()) {
                if (!side_.cpu_name().empty()) {
                    difference.set_path(side_.name(), player_.path(suspects_[i].start, {&suspects_[i].input, 1}));
                }
                const Probe probe =
                    frame_probe(game_, scenario_.world, {*reference, player_}, suspects_[i].input, judge_);
                std::ranges::move(hints_from_probing(game_.fields, suspects_[i].start, probe),
                                  std::back_inserter(difference.hints));
            }
        }
        tally_.failures.push_back(tally_.groups.front().example);
        if (!options_.each_frame) {
            tally_.groups.clear();
        }
    }

    const Scenario& scenario_;
    const Game& game_;
    const std::filesystem::path& path_;
    const Side& side_;
    Player& player_;
    const TestOptions& options_;
    Recording recording_;
    Judge judge_;
    Playback play_;
    Values restart_;
    std::vector<std::size_t> hidden_;  ///< Slots that no trace shows, and that the reference supplies.
    bool reference_in_step_ = true;
    bool modelled_ = true;
    bool stopped_ = false;
    bool at_an_end_ = false;  ///< The latest row is a death or the like.
    std::string declined_;    ///< Why the port would not start from some row.
    std::deque<Row> history_;
    std::vector<Suspect> suspects_;  ///< One for each of the tally's groups.
    TestRun tally_;
};

}  // namespace

BrokenCase broken_case(const std::filesystem::path& path, const Error& error) {
    const auto* crash = dynamic_cast<const PortFailure*>(&error);
    const std::string_view message = error.what();
    const bool names_it =
        crash == nullptr && message.find(std::filesystem::path(path).replace_extension().string()) != std::string::npos;
    return {path, names_it ? std::string(message) : fmt::format("{}\n  case: {}", message, path.string()),
            crash != nullptr && crash->timed_out()};
}

TestRun check_trace(const Scenario& scenario, const std::filesystem::path& path, const Side& side, Player& player,
                    const TestOptions& options) {
    return TraceCheck(scenario, path, side, player, options).run();
}

}  // namespace lockstep
