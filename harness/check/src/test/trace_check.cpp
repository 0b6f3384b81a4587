#include "test/trace_check.hpp"

#include <algorithm>
#include <deque>

#include <fmt/format.h>

#include "diagnosis/frames.hpp"
#include "sides/port_failure.hpp"
#include "trace_rows.hpp"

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
          each_frame_(options.each_frame),
          judge_(game_.fields, options.leniency, path.generic_string()),
          rows_(scenario, trace_beside(path), side, judge_, each_frame_),
          loop_(rows_, player, judge_) {}

    TestRun run() {
        try {
            while (loop_.next() && count_row()) {
            }
        } catch (const PortFailure& crash) {
            if (tally_.groups.empty()) {
                throw;
            }
            tally_.errors.push_back(broken_case(path_, crash));
        }
        tally_.allowances = judge_.take_allowances();
        if (!each_frame_ && !tally_.groups.empty()) {
            look_for_a_shift(loop_, judge_, tally_.groups[0].example.difference);
        }
        for (std::string& name : rows_.finish()) {
            tally_.allowances.not_compared.insert(std::move(name));
        }
        if (tally_.groups.empty()) {
            pass();
        } else {
            fail();
        }
        if (declined_) {
            tally_.skipped.push_back({path_, "only the rows from which the port would not start: " + *declined_, true});
        }
        return std::move(tally_);
    }

private:
    /// Returns whether to go on.
    bool count_row() {
        const Row& row = loop_.row();
        switch (loop_.verdict()) {
            case Verdict::agree: tally_.frames += row.frame == 0 ? 0 : 1; break;
            case Verdict::differ: group_difference(); break;
            case Verdict::apart:
                stopped_ = stopped_ || !row.marked;
                tally_.marked += row.marked ? 1 : 0;
                tally_.outside += row.outside && !row.ended ? 1 : 0;
                break;
            case Verdict::lacking: stopped_ = true; break;
            case Verdict::declined:
                // To decline one restart must not cost what the other rows show.
                if (!loop_.restarted()) {
                    throw Skipped(loop_.reason());
                }
                declined_ = loop_.reason();
                tally_.rows_skipped += row.ended ? 0 : 1;
        }
        if (history_.size() == leading_frames) {
            history_.pop_front();
        }
        history_.push_back({row.frame, row.input.value_or(Input()), row.result.state});
        return !row.ended && (row.frame == 0 || row.input) && (each_frame_ || tally_.groups.empty());
    }

    Difference describe() const {
        Difference difference = loop_.difference(game_, scenario_.world);
        if (difference.original.exit == ended || difference.port.exit == ended) {
            return difference;
        }
        const Fields& fields = game_.fields;
        const std::vector<std::size_t> differing = loop_.differing_slots();
        for (const PastRow& row : history_) {
            LeadingFrame& leading = difference.leading.emplace_back(LeadingFrame{row.frame, json_of(game_, row.input)});
            for (const std::size_t slot : differing) {
                leading.values.push_back({fields.slot_name(slot), fields.owner_of(slot).type, row.state[slot]});
            }
        }
        if (const auto slot = std::ranges::find_first_of(differing, rows_.hidden()); slot != differing.end()) {
            difference.hints.push_back(fields.owner_of(*slot).name +
                                       " is not in the trace, so its value there is the reference's");
        }
        difference.start = list_values(fields, loop_.before(), scenario_.start);
        return difference;
    }

    void group_difference() {
        Difference difference = describe();
        std::vector<std::string> fields = difference.names();
        if (const auto group = std::ranges::find(tally_.groups, fields, &FaultGroup::fields);
            group != tally_.groups.end()) {
            ++group->rows;
            return;
        }
        const Row& row = loop_.row();
        if (row.input && difference.original.exit != ended && difference.port.exit != ended) {
            examples_.push_back({tally_.groups.size(), row.from, *row.input, row.scene});
        }
        tally_.groups.push_back({std::move(fields), 1, 1, {path_, std::move(difference)}});
    }

    void pass() {
        // Row 0 shows what the reference makes of a start, but any other side is only handed it.
        const bool showed_nothing = tally_.frames == 0 && (!side_.is_reference() || tally_.marked != 0);
        stopped_ = stopped_ || (tally_.frames == 0 && tally_.marked != 0);
        if (tally_.frames == 0 && declined_) {
            throw Skipped(*declined_);
        }
        if (showed_nothing && !stopped_) {
            throw Skipped("it has no frame to compare");
        }
        tally_.passes.push_back(path_);
        tally_.stopped = stopped_ ? 1 : 0;
        if (tally_.frames == 0 && !tally_.allowances.lacking.empty()) {
            tally_.not_ported.push_back(path_);
        } else {
            tally_.stopped_at_once = showed_nothing ? 1 : 0;
        }
        tally_.close = tally_.allowances.exact() ? 0 : 1;
    }

    /// In experiments the reference stands in for the recording, which can say nothing of other states.
    void fail() {
        judge_.set_in_step(true);
        const auto reference = entered(game_.reference_player(), scenario_.world);
        for (const auto& [group, start, input, scene] : examples_) {
            const World world = in_scene(game_, scenario_.world, scene);
            if (scene.data) {
                reference->enter(world);
                player_.enter(world);
            }
            Difference& difference = tally_.groups[group].example.difference;
            difference.set_path(side_.name(), player_.path(start, {&input, 1}));
            probe_frame({&game_, "", world, start, {{1, input}}}, {*reference, player_, judge_}, difference);
        }
        tally_.failures.push_back(tally_.groups.front().example);
        if (!each_frame_) {
            tally_.groups.clear();
        }
    }

    struct PastRow {
        std::size_t frame;
        Input input;
        Values state;
    };

    /// A group's failing frame, kept until the replay is over and the player is free for experiments.
    struct Example {
        std::size_t group;
        Values start;
        Input input;
        Scene scene;
    };

    const Scenario& scenario_;
    const Game& game_;
    const std::filesystem::path& path_;
    const Side& side_;
    Player& player_;
    bool each_frame_;
    Judge judge_;
    TraceRows rows_;
    Lockstep loop_;
    bool stopped_ = false;
    std::optional<std::string> declined_;  ///< Why the port would not start from some row.
    std::deque<PastRow> history_;
    std::vector<Example> examples_;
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
