// Checks `frame`: random play on both sides, from plain starts, odd ones, and those that found new branches.
#include <algorithm>

#include "check/playback.hpp"
#include "formats/state_json.hpp"
#include "frame_probe.hpp"
#include "random_play.hpp"
#include "shard.hpp"
#include "shrink.hpp"

namespace lockstep {
namespace {

constexpr std::size_t most_shrink_frames = 1500;

/// A start, and the input of each frame.
struct Play {
    Values start;
    std::vector<Input> inputs;
};

class FrameRunner final : public ShardRunner {
public:
    explicit FrameRunner(const Plan& plan)
        : plan_(plan),
          game_(plan.game),
          original_(plan.original.player()),
          port_(plan.port.player()),
          machine_(!plan.original.cpu_name().empty() ? *original_ : *port_),
          judge_(plan.judge([this](std::span<const Value> before) { return reference_exit(before); })) {}

    Tally run(const Shard& shard) override {
        world_ = shard.world;
        original_->enter(world_);
        port_->enter(world_);
        Random random(shard.seed);
        corpus_ = {random_start(game_, world_, random)};
        Tally tally;
        std::optional<Play> failing;
        for (std::uint64_t left = shard.cases; left > 0 && !failing && !tally.is_over();) {
            // What a start is aimed at happens at once, so aimed plays are many and short.
            const bool aimed = plan_.routine.aim && !random.one_in(8);
            const auto frames = std::min(left, aimed ? random.pick<std::uint64_t>({1, 1, 2, 4, 16})
                                                     : random.pick<std::uint64_t>({4, 16, 64, 256}));
            Play play{next_start(aimed, random)};
            try {
                const bool differs = play_at_random(play, frames, random, tally);
                left -= play.inputs.size();
                failing = differs ? std::optional(std::move(play)) : std::nullopt;
            } catch (const Skipped& skipped) {
                const std::uint64_t unplayed = frames - (play.inputs.empty() ? 0 : play.inputs.size() - 1);
                tally.skipped[skipped.what()] += unplayed;
                left -= frames;
            } catch (const PortFailure& crash) {
                tally.count(crash, [&] { return record(play, {}); });
                left -= std::clamp<std::uint64_t>(play.inputs.size(), 1, left);
            }
        }
        tally.reached.assign(machine_.coverage().begin(), machine_.coverage().end());
        tally.allowances = judge_.take_allowances();
        if (failing) {
            tally.failure = investigate(std::move(*failing));
            judge_.take_allowances();
        }
        return tally;
    }

private:
    std::string_view reference_exit(std::span<const Value> before) {
        if (!reference_) {
            reference_ = game_.reference_player();
        }
        Values start(before.begin(), before.end());
        make_valid(game_, world_, start);
        reference_->enter(world_);
        reference_->start(start);
        return reference_->step(input_, nullptr).exit;
    }

    Values next_start(bool aimed, Random& random) {
        Values start = random.one_in(3) ? random_start(game_, world_, random)
                                        : corpus_[std::max(random.below(corpus_.size()), random.below(corpus_.size()))];
        if (aimed) {
            plan_.routine.aim(world_, random, StateView(game_.fields, start));
            make_valid(game_, world_, start);
        }
        if (random.one_in(2)) {
            do {
                plan_.values.mutate(game_.fields, start, random);
            } while (!random.one_in(3));
        }
        make_valid(game_, world_, start);
        return start;
    }

    /// Whether it ended in a difference.
    bool play_at_random(Play& play, std::uint64_t frames, Random& random, Tally& tally) {
        if (begin(play.start) == Verdict::differ) {
            ++tally.compared;
            return true;
        }
        RandomHands hands(game_, random);
        while (play.inputs.size() < frames) {
            const std::size_t known = machine_.coverage().size();
            const Verdict verdict = step(play.inputs.emplace_back(hands.next(random)));
            tally.count(verdict, original_now_);
            if (!goes_on(verdict)) {
                return verdict == Verdict::differ;
            }
            if (machine_.coverage().size() > known || play.inputs.size() == frames) {
                corpus_.push_back(original_now_.state);
            }
        }
        return false;
    }

    bool goes_on(Verdict verdict) const {
        return verdict == Verdict::agree && original_now_.outcome.exit == exits::returned;
    }

    /// The port starts from the original's row 0, which has the derived fields.
    Verdict begin(const Values& start) {
        before_.clear();
        original_now_ = {{}, start};
        original_->start(start);
        original_->read(original_now_.state);
        port_now_ = original_now_;
        port_->start(original_now_.state);
        port_->read(port_now_.state);
        return judge_(before_, original_now_, port_now_);
    }

    Verdict step(const Input& input) {
        before_ = original_now_.state;
        input_ = input;
        if (judge_.excused()) {
            port_->start(before_);
        }
        for (const auto& [player, now] : {std::tie(original_, original_now_), std::tie(port_, port_now_)}) {
            now.outcome = player->step(input, nullptr);
            if (now.outcome.completed()) {
                player->read(now.state);
            }
        }
        return judge_(before_, original_now_, port_now_);
    }

    /// If the play still fails, cuts it off at the frame that does.
    bool fails(Play& play) try {
        Verdict verdict = begin(play.start);
        std::size_t played = 0;
        while (played < play.inputs.size() && goes_on(verdict)) {
            verdict = step(play.inputs[played++]);
        }
        if (verdict == Verdict::differ) {
            play.inputs.resize(played);
        }
        return verdict == Verdict::differ;
    } catch (const Skipped&) {
        return false;
    }

    void adopt_if_failing(Play& play, Play candidate) {
        if (fails(candidate)) {
            play = std::move(candidate);
        }
    }

    /// Starts as late as it can. That is the frame before, unless a side keeps state that is no field.
    void shorten(Play& play) {
        for (std::size_t kept = 1; kept < play.inputs.size(); kept *= 2) {
            const auto cut = play.inputs.end() - static_cast<std::ptrdiff_t>(kept);
            begin(play.start);
            std::for_each(play.inputs.begin(), cut, [&](const Input& input) { step(input); });
            Play later{original_now_.state, {cut, play.inputs.end()}};
            make_valid(game_, world_, later.start);
            adopt_if_failing(play, std::move(later));
        }
    }

    /// Lets go of each control in turn, for the whole play.
    void simplify_inputs(Play& play) {
        const auto try_without = [&](const auto& release) {
            Play candidate = play;
            std::ranges::for_each(candidate.inputs, release);
            adopt_if_failing(play, std::move(candidate));
        };
        for (std::size_t button = 0; button < game_.buttons.size(); ++button) {
            try_without([&](Input& input) { input.buttons &= ~(1U << button); });
        }
        for (std::size_t axis = 0; axis < game_.axes.slots(); ++axis) {
            try_without([&](Input& input) { input.axes.at(axis) = 0; });
        }
    }

    bool both_completed() const { return original_now_.outcome.completed() && port_now_.outcome.completed(); }

    std::vector<std::size_t> differing_slots() const {
        std::vector<std::size_t> slots;
        for (std::size_t slot = 0; slot < port_now_.state.size() && both_completed(); ++slot) {
            if (original_now_.state[slot] != port_now_.state[slot]) {
                slots.push_back(slot);
            }
        }
        return slots;
    }

    /// Plays on past the difference, with the last input held.
    std::string look_for_a_shift(const Play& play) try {
        begin(play.start);
        std::ranges::for_each(play.inputs, [&](const Input& input) { step(input); });
        std::vector<Values> original_rows;
        std::vector<Values> port_rows;
        while (port_rows.size() < rows_for_shift && original_now_.outcome.exit == exits::returned &&
               port_now_.outcome.exit == exits::returned) {
            judge_.blank_unseen(original_rows.emplace_back(original_now_.state));
            judge_.blank_unseen(port_rows.emplace_back(port_now_.state));
            step(play.inputs.back());
        }
        return shift_hint(original_rows, port_rows);
    } catch (const Error&) {  // A port that has gone astray may well fail, and that must not cost the difference.
        return {};
    }

    /// The port's path if it has one, since that is the code to mend.
    void add_path(Difference& difference, const Play& play) {
        const bool on_port = !plan_.port.cpu_name().empty();
        if (!on_port && plan_.original.cpu_name().empty()) {
            return;
        }
        Player& player = on_port ? *port_ : *original_;
        difference.set_path((on_port ? plan_.port : plan_.original).name(), player.path(play.start, play.inputs));
    }

    /// The sides have just played it.
    Failure failure_of(const Play& play) const {
        Difference difference = difference_between(game_.fields, before_, original_now_, port_now_);
        difference.frame = play.inputs.size();
        difference.start = list_values(game_.fields, play.start, game_.default_start(world_));
        if (!play.inputs.empty()) {
            difference.input = input_members(game_, play.inputs.back());
        }
        return {std::move(difference), record(play, differing_slots())};
    }

    /// Whatever the port does from here on must not cost the difference.
    Failure investigate(Play play) {
        Failure failure = failure_of(play);
        try {
            shrink(play);
            failure = failure_of(play);
            explain(failure.difference, play);
        } catch (const PortFailure& crash) {
            failure.difference.hints.push_back(unshrunk_hint(crash));
        } catch (const Unrepeatable& error) {
            failure.difference.hints.push_back(unshrunk_hint(error));
        } catch (const Skipped& skipped) {
            failure.difference.hints.push_back(unshrunk_hint(skipped));
        }
        return failure;
    }

    void shrink(Play& play) {
        shorten(play);
        simplify_inputs(play);
        const Values plain = game_.default_start(world_);
        fails(play);
        const std::vector<std::size_t> symptom = differing_slots();
        // A start on which the fault sets off something else is simpler only to look at.
        const auto still_fails = [&](Values& start) {
            make_valid(game_, world_, start);
            Play candidate{start, play.inputs};
            return fails(candidate) && std::ranges::includes(symptom, differing_slots());
        };
        shrink_state(game_.fields, play.start, plain, still_fails, most_shrink_frames / (play.inputs.size() + 1));
        if (!fails(play)) {
            throw Unrepeatable("the same play then agreed, so a side keeps state from before a start");
        }
    }

    void explain(Difference& difference, const Play& play) {
        if (play.inputs.empty()) {
            return;
        }
        add_path(difference, play);
        const Probe probe = frame_probe(game_, world_, {*original_, *port_}, input_, judge_);
        std::ranges::move(hints_from_probing(game_.fields, before_, probe), std::back_inserter(difference.hints));
        if (std::string shift = look_for_a_shift(play); !shift.empty()) {
            difference.hints = {std::move(shift)};  // It accounts for every value.
        }
    }

    FailingPlay record(const Play& play, const std::vector<std::size_t>& differing) const {
        Scenario scenario{.game = &game_, .world = world_, .start = play.start};
        for (const Input& input : play.inputs) {
            scenario.append(input);
        }
        // A hidden field that differs must be in the trace, or the reference would stand in for the original there.
        std::vector<std::size_t> columns = game_.columns(world_);
        for (const std::size_t slot : differing) {
            if (std::ranges::count(columns, slot) == 0) {
                columns.push_back(slot);
            }
        }
        std::string trace;
        Playback playback(scenario, *original_);
        write_trace(game_.fields, playback, columns, [&](const std::string& lines) { trace += lines; });
        return {std::move(scenario), std::move(trace)};
    }

    const Plan& plan_;
    const Game& game_;
    std::unique_ptr<Player> original_;
    std::unique_ptr<Player> port_;
    std::unique_ptr<Player> reference_;  ///< Made when neither side is the reference, and one of them stops.
    const Engine& machine_;
    Judge judge_;
    World world_;
    std::vector<Values> corpus_;
    Values before_;
    Input input_;  ///< Of the latest frame.
    Result original_now_;
    Result port_now_;
};

}  // namespace

std::unique_ptr<ShardRunner> frame_runner(const Plan& plan) {
    return std::make_unique<FrameRunner>(plan);
}

}  // namespace lockstep
