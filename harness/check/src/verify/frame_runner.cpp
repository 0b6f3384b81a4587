// Checks `frame`: the port follows the original through random play, and a play that differs is shrunk.
#include <algorithm>

#include "check/hints.hpp"
#include "diagnosis/frames.hpp"
#include "diagnosis/shrink.hpp"
#include "random_play.hpp"
#include "verify/random_rows.hpp"

namespace lockstep {
namespace {

constexpr std::size_t most_shrink_frames = 1500;

/// Here a play is a scenario whose every run is one frame long.
class FrameRunner final : public ShardRunner {
public:
    explicit FrameRunner(const Plan& plan)
        : plan_(plan), game_(plan.game), original_(plan.original.player()), port_(plan.port.player()) {}

    Tally run(const Shard& shard) override {
        world_ = shard.world;
        original_->enter(world_);
        port_->enter(world_);
        Tally tally;
        RandomRows rows(plan_, shard, *original_, *port_, tally);
        // Rows that were passed over, or came after a crash, are made up for.
        while (!tally.is_over() && tally.attempted() < shard.cases) {
            rows.allow(shard.cases - tally.attempted());
            follow(rows, tally);
        }
        return tally;
    }

private:
    void follow(RandomRows& rows, Tally& tally) {
        Lockstep loop(rows, *port_, judge_, players_.reference_exit);
        Scenario play{.game = &game_, .world = world_};
        bool differs = false;
        while (!differs) {
            const std::size_t known = port_->coverage().size();
            try {
                if (!loop.next()) {
                    break;
                }
            } catch (const PortFailure& crash) {
                extend(play, loop.row());
                tally.count(crash, [&] { return record(play, {}); });
                break;
            }
            const Row& row = loop.row();
            extend(play, row);
            differs = loop.verdict() == Verdict::differ;
            if (loop.verdict() == Verdict::declined) {
                tally.skipped[loop.reason()] += row.frame == 0 ? 0 : 1;
                continue;
            }
            if (loop.verdict() == Verdict::lacking) {
                continue;
            }
            if (row.frame != 0 || differs) {
                tally.count(loop.verdict(), loop.original());
            }
            const auto discovered = plan_.surveys_port ? port_->coverage().subspan(known) : std::span(row.discovered);
            tally.reached.insert(discovered.begin(), discovered.end());
            if (!discovered.empty() && loop.verdict() == Verdict::agree && loop.original().outcome.goes_on()) {
                rows.keep(loop.original().state);
            }
        }
        tally.allowances.add(judge_.take_allowances());
        if (differs) {
            tally.failure = failure_of(play, loop);
            investigate(tally.failure->difference, [&] { explain(play, *tally.failure); });
            judge_.take_allowances();
        }
    }

    static void extend(Scenario& play, const Row& row) {
        if (row.input) {
            play.inputs.push_back({1, *row.input});
        } else {
            play.start = row.result.state;
            play.inputs.clear();
        }
    }

    std::string_view run_reference(Values start, const Input& input) {
        if (!reference_) {
            reference_ = game_.reference_player();
        }
        make_valid(game_, world_, start);
        reference_->enter(world_);
        reference_->start(start);
        return reference_->step(input, nullptr).exit;
    }

    /// The slots that differ, if the play still fails. It is then cut off at the frame that does.
    std::optional<std::vector<std::size_t>> symptom_of(Scenario& play) try {
        Lockstep loop(play, players_);
        if (!loop.find_difference()) {
            return std::nullopt;
        }
        play.inputs.resize(loop.row().frame);
        return loop.differing_slots();
    } catch (const Skipped&) {
        return std::nullopt;
    }

    void adopt_if_failing(Scenario& play, Scenario candidate) {
        if (symptom_of(candidate)) {
            play = std::move(candidate);
        }
    }

    /// Starts as late as it can. That is the frame before, unless a side keeps state that is no field.
    void shorten(Scenario& play) {
        for (std::size_t kept = 1; kept < play.inputs.size(); kept *= 2) {
            const std::size_t cut = play.inputs.size() - kept;
            Scenario later = play;
            for (Lockstep loop(play, players_); loop.next() && loop.row().frame <= cut;) {
                later.start = loop.original().state;
            }
            later.inputs.erase(later.inputs.begin(), later.inputs.begin() + static_cast<std::ptrdiff_t>(cut));
            make_valid(game_, world_, later.start);
            adopt_if_failing(play, std::move(later));
        }
    }

    /// Lets go of each control in turn, for the whole play.
    void simplify_inputs(Scenario& play) {
        const auto try_without = [&](const std::function<void(Input&)>& release) {
            Scenario candidate = play;
            std::ranges::for_each(candidate.inputs, release, &InputRun::input);
            adopt_if_failing(play, std::move(candidate));
        };
        for (std::size_t button = 0; button < game_.buttons.size(); ++button) {
            try_without([&](Input& input) { input.buttons &= ~(1U << button); });
        }
        for (std::size_t axis = 0; axis < game_.axes.slots(); ++axis) {
            try_without([&](Input& input) { input.axes.at(axis) = 0; });
        }
    }

    void simplify_start(Scenario& play) {
        const std::vector<std::size_t> symptom = symptom_of(play).value_or(std::vector<std::size_t>());
        // A start on which the fault sets off something else is simpler only to look at.
        const auto still_fails = [&](Values& start) {
            make_valid(game_, world_, start);
            Scenario candidate = play;
            candidate.start = start;
            const auto found = symptom_of(candidate);
            return found && std::ranges::includes(symptom, *found);
        };
        shrink_state(game_.fields, play.start, game_.default_start(world_), still_fails,
                     most_shrink_frames / (play.inputs.size() + 1));
    }

    void explain(Scenario play, Failure& failure) {
        shorten(play);
        simplify_inputs(play);
        simplify_start(play);
        Lockstep loop(play, players_);
        if (!loop.find_difference()) {
            throw Unrepeatable("the same play then agreed, so a side keeps state from before a start");
        }
        play.inputs.resize(loop.row().frame);
        failure = failure_of(play, loop);
        if (play.inputs.empty()) {
            return;
        }
        std::vector<Input> inputs;
        std::ranges::transform(play.inputs, std::back_inserter(inputs), &InputRun::input);
        // The port's path if it has one, since that is the code to mend.
        failure.difference.set_path(plan_.port.name(), port_->path(play.start, inputs));
        if (failure.difference.path.empty()) {
            failure.difference.set_path(plan_.original.name(), original_->path(play.start, inputs));
        }
        probe_frame({&game_, "", world_, loop.before(), {play.inputs.back()}}, players_, failure.difference);

        play.inputs.back().frames += rows_for_shift;
        if (Lockstep held(play, players_); held.find_difference()) {
            look_for_a_shift(held, judge_, failure.difference);
        }
    }

    /// The loop is at the play's last frame.
    Failure failure_of(const Scenario& play, const Lockstep& loop) const {
        Difference difference = loop.difference(game_, world_);
        difference.start = list_values(game_.fields, play.start, game_.default_start(world_));
        return {std::move(difference), record(play, loop.differing_slots())};
    }

    FailingPlay record(const Scenario& play, const std::vector<std::size_t>& differing) const {
        Scenario scenario{.game = &game_, .world = world_, .start = play.start};
        for (const InputRun& run : play.inputs) {
            scenario.append(run.input);
        }
        // A hidden field that differs must be in the trace, or the reference would stand in for the original there.
        std::vector<std::size_t> columns = game_.columns(world_);
        std::ranges::set_difference(differing, game_.columns(world_), std::back_inserter(columns));
        std::string trace = record_trace(scenario, *original_, columns);
        return {std::move(scenario), std::move(trace)};
    }

    const Plan& plan_;
    const Game& game_;
    std::unique_ptr<Player> original_;
    std::unique_ptr<Player> port_;
    std::unique_ptr<Player> reference_;  ///< Made when neither side is the reference, and one of them stops.
    World world_;
    Judge judge_ = plan_.judge();
    Players players_{*original_, *port_, judge_, [this](const Values& before, const Row& row, const Result& port) {
                         return plan_.reference_exit(row.result, port,
                                                     [&] { return run_reference(before, *row.input); });
                     }};
};

}  // namespace

std::unique_ptr<ShardRunner> frame_runner(const Plan& plan) {
    return std::make_unique<FrameRunner>(plan);
}

}  // namespace lockstep
