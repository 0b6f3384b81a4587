// Checks a routine a call at a time.
#include <algorithm>

#include <fmt/format.h>

#include "case_source.hpp"
#include "check/hints.hpp"
#include "formats/state_json.hpp"
#include "shrink.hpp"
#include "sides/watcher.hpp"

namespace lockstep {
namespace {

constexpr std::uint64_t other_noises = 8;
constexpr std::size_t most_shrink_tries = 4000;
constexpr std::size_t batch_size = 128;

class CallRunner final : public ShardRunner {
public:
    explicit CallRunner(const Plan& plan)
        : plan_(plan),
          routine_(plan.routine),
          original_(plan.original.caller(routine_)),
          port_(plan.port.caller(routine_)),
          original_leads_(plan.original.architecture() != nullptr ||
                          (plan.port.architecture() == nullptr && !plan.port.is_reference())),
          judge_(plan.judge()) {}

    Tally run(const Shard& shard) override {
        world_ = routine_.needs_world ? shard.world : World();
        noise_ = shard.flat_noise.value_or(shard.seed);
        original_->prepare(world_, noise_);
        port_->prepare(world_, noise_);
        CaseSource source(plan_, shard);
        Tally tally;
        std::optional<Values> failing;
        for (std::uint64_t done = 0; done < shard.cases && !failing; done += batch_size) {
            run_batch(source, std::min<std::uint64_t>(batch_size, shard.cases - done));
            for (std::size_t i = 0; i < starts_.size() && !failing; ++i) {
                const Verdict verdict = judge_(starts_[i], original_results_[i], port_results_[i]);
                tally.count(verdict, original_results_[i], port_results_[i]);
                if (verdict == Verdict::differ) {
                    failing = starts_[i];
                } else if (original_results_[i].outcome.exit == exits::budget) {
                    limit_runaways(tally, starts_[i]);
                }
            }
        }
        tally.reached.assign(leader().coverage().begin(), leader().coverage().end());
        tally.allowances = judge_.take_allowances();
        if (failing) {
            tally.failure = investigate(std::move(*failing), shard);
            judge_.take_allowances();
        }
        return tally;
    }

private:
    Caller& leader() const { return original_leads_ ? *original_ : *port_; }

    /// Each costs a whole budget, so a run with many would take hours.
    void limit_runaways(const Tally& tally, const Values& start) const {
        if (const auto count = tally.apart.find(exits::budget);
            count != tally.apart.end() && count->second > plan_.most_runaways) {
            throw Error(
                fmt::format("{}/{}: {} uses up its budget of instructions on too many cases, such as {}. Narrow a "
                            "field's range, name the loop's address under exits, or change --budget",
                            plan_.game.name, routine_.name, plan_.original.name(), state_json(routine_.fields, start)));
        }
    }

    /// One side runs each case as it is made, so that its coverage can steer the next. The other gets them together.
    void run_batch(CaseSource& source, std::size_t size) {
        std::vector<Result>& leading = original_leads_ ? original_results_ : port_results_;
        std::vector<Result>& following = original_leads_ ? port_results_ : original_results_;
        starts_.resize(size);
        leading.resize(size);
        following.resize(size);
        for (std::size_t i = 0; i < size; ++i) {
            source.next(starts_[i]);
            const std::size_t known = leader().coverage().size();
            run_one(leader(), starts_[i], leading[i]);
            if (leader().coverage().size() > known && leading[i].outcome.completed()) {
                source.keep(starts_[i]);
            }
            following[i].state = starts_[i];
        }
        (original_leads_ ? port_ : original_)->call_all(following);
    }

    static void run_one(Caller& caller, const Values& start, Result& result) {
        result.state = start;
        result.outcome = caller.call(result.state);
    }

    Verdict run_both(const Values& start) {
        run_one(*original_, start, original_result_);
        run_one(*port_, start, port_result_);
        return judge_(start, original_result_, port_result_);
    }

    /// A port cannot be blamed for missing what the original takes from outside its fields.
    void require_independence_of_noise(const Values& start) {
        Result usual;
        run_one(*original_, start, usual);
        std::vector<std::uint64_t> others;
        for (std::uint64_t noise = 0; noise < other_noises; ++noise) {
            others.push_back(Random::derive(noise_, noise));
        }
        others.insert(others.end(), {all_zeros, all_ones});
        for (const std::uint64_t other_seed : others) {
            Result again;
            original_->prepare(world_, other_seed);
            run_one(*original_, start, again);
            original_->prepare(world_, noise_);
            if (again.outcome.exit != usual.outcome.exit || (again.outcome.completed() && again.state != usual.state)) {
                const std::string input = original_->unbound_input(start, other_seed);
                throw Error(fmt::format("{}/{}: the binding misses an input: the result on {} depends on {}",
                                        plan_.game.name, routine_.name, plan_.original.name(),
                                        input.empty() ? "something that none of its fields sets" : input));
            }
        }
    }

    void require_repeatable(const Values& start) {
        if (run_both(start) != Verdict::differ) {
            throw Error(
                fmt::format("{}/{}: a case differed once and then agreed, so a side keeps state between calls: {}",
                            plan_.game.name, routine_.name, state_json(routine_.fields, start)));
        }
    }

    std::optional<Experiment> probe(Values& start, const World& world) {
        make_valid(routine_, world, start);
        return run_both(start) == Verdict::apart ? std::nullopt
                                                 : std::optional(Experiment{original_result_, port_result_});
    }

    Failure investigate(Values start, const Shard& shard) {
        require_independence_of_noise(start);
        Values plain = routine_.fields.initial_values();
        take_game_fields(plan_.game, plan_.game.default_start(shard.world), routine_, plain);
        const auto still_fails = [&](Values& candidate) {
            make_valid(routine_, shard.world, candidate);
            return run_both(candidate) == Verdict::differ;
        };
        require_repeatable(start);
        // Each try at a loop that never ends costs a whole budget.
        const bool slow = original_result_.outcome.exit == exits::budget || port_result_.outcome.exit == exits::budget;
        shrink_state(routine_.fields, start, plain, still_fails, slow ? most_shrink_tries / 20 : most_shrink_tries);
        require_independence_of_noise(start);

        require_repeatable(start);
        Difference difference = difference_between(routine_.fields, start, original_result_, port_result_);
        difference.start = list_values(routine_.fields, start, plain);
        add_path(difference, start);
        SavedCall call{&plan_.game, &routine_, world_, start, original_result_.state};
        call.expected = routine_.fields.where([&](const Field&) { return original_result_.outcome.completed(); });
        call.exit = original_result_.outcome.exit;
        std::ranges::move(
            hints_from_probing(routine_.fields, start, [&](Values& state) { return probe(state, shard.world); }),
            std::back_inserter(difference.hints));
        return {std::move(difference), std::move(call)};
    }

    /// The port's path if it has one, since that is the code to mend.
    void add_path(Difference& difference, const Values& start) {
        const bool on_port = plan_.port.architecture() != nullptr && difference.original.strays.empty();
        difference.set_path((on_port ? plan_.port : plan_.original).name(), (on_port ? port_ : original_)->path(start));
    }

    const Plan& plan_;
    const Routine& routine_;
    std::unique_ptr<Caller> original_;
    std::unique_ptr<Caller> port_;
    bool original_leads_;
    Judge judge_;
    std::vector<Values> starts_;
    std::vector<Result> original_results_;
    std::vector<Result> port_results_;
    World world_;
    std::uint64_t noise_ = 0;
    Result original_result_;
    Result port_result_;
};

}  // namespace

std::unique_ptr<ShardRunner> call_runner(const Plan& plan) {
    return std::make_unique<CallRunner>(plan);
}

}  // namespace lockstep
