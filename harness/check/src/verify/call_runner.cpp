// Checks a routine a call at a time.
#include <algorithm>

#include <fmt/format.h>

#include "check/hints.hpp"
#include "diagnosis/shrink.hpp"
#include "sides/watcher.hpp"
#include "verify/case_source.hpp"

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
          original_leads_(!plan.surveys_port && original_->batch_size() <= port_->batch_size()) {}

    Tally run(const Shard& shard) override {
        world_ = routine_.needs_world ? shard.world : World();
        noise_ = shard.flat_noise.value_or(shard.seed);
        original_->prepare(world_, noise_);
        port_->prepare(world_, noise_);
        CaseSource source(plan_, shard);
        Tally tally;
        std::optional<Values> failing;
        for (std::uint64_t done = 0; done < shard.cases && !failing && !tally.is_over(); done += drawn_) {
            try {
                run_batch(source, std::min<std::uint64_t>(batch_size, shard.cases - done));
            } catch (const PortFailure& crash) {
                failing = run_one_by_one(crash, tally);
                continue;
            }
            for (std::size_t i = 0; i < starts_.size() && !failing; ++i) {
                if (differs(starts_[i], original_results_[i], port_results_[i], tally)) {
                    failing = starts_[i];
                    original_result_ = original_results_[i];
                    port_result_ = port_results_[i];
                }
            }
        }
        tally.reached.insert(leader().coverage().begin(), leader().coverage().end());
        tally.allowances = judge_.take_allowances();
        if (failing) {
            Values plain = routine_.fields.initial_values();
            take_game_fields(plan_.game, plan_.game.default_start(shard.world), routine_, plain);
            Failure& failure = tally.failure.emplace(failure_at(*failing, plain));
            investigate(failure.difference, [&] { explain(*failing, plain, shard.world, failure); });
            judge_.take_allowances();
        }
        return tally;
    }

private:
    Caller& leader() const { return original_leads_ ? *original_ : *port_; }

    Verdict judge(const Values& start, Result& original, Result& port) {
        return judge_(start, original, port,
                      plan_.reference_exit(original, port, [&] { return run_reference(start); }));
    }

    std::string_view run_reference(Values state) {
        if (!reference_) {
            reference_ = routine_.reference(plan_.game, routine_);
        }
        reference_->prepare(world_, noise_);
        return reference_->call(state).exit;
    }

    bool differs(const Values& start, Result& original, Result& port, Tally& tally) {
        const Verdict verdict = judge(start, original, port);
        tally.count(verdict, original);
        if (verdict != Verdict::differ && original.outcome.exit == exits::budget) {
            limit_runaways(tally, start);
        }
        return verdict == Verdict::differ;
    }

    /// A batch that a port did not finish may hold a difference, and holds the case that it fails on.
    std::optional<Values> run_one_by_one(const PortFailure& of_the_batch, Tally& tally) {
        const std::uint64_t crashes_before = tally.crashes.count;
        for (const Values& start : starts_) {
            try {
                run_one(*original_, start, original_result_);
                run_one(*port_, start, port_result_);
            } catch (const PortFailure& crash) {
                tally.count(crash, [&] {
                    run_one(*original_, start, original_result_);
                    return saved_call(start);
                });
                if (tally.is_over()) {
                    break;
                }
                continue;
            }
            if (differs(start, original_result_, port_result_, tally)) {
                return start;
            }
        }
        if (tally.crashes.count == crashes_before) {
            tally.count(of_the_batch);
        }
        return std::nullopt;
    }

    /// Each costs a whole budget, so a run with many would take hours.
    void limit_runaways(const Tally& tally, const Values& start) const {
        if (const auto count = tally.apart.find(std::string(exits::budget));
            count != tally.apart.end() && count->second > plan_.most_runaways) {
            throw Error(fmt::format(
                "{}/{}: {} uses up its budget of instructions on too many cases, such as {}. Narrow a "
                "field's range, name the loop's address under exits, or change --budget",
                plan_.game.name, routine_.name, plan_.original.name(), json_line(json_of(routine_.fields, start))));
        }
    }

    /// One side runs each case as it is made, so that its coverage can steer the next. The other gets them together.
    void run_batch(CaseSource& source, std::size_t size) {
        std::vector<Result>& leading = original_leads_ ? original_results_ : port_results_;
        std::vector<Result>& following = original_leads_ ? port_results_ : original_results_;
        starts_.resize(size);
        leading.resize(size);
        following.resize(size);
        std::size_t i = 0;
        for (drawn_ = 0; drawn_ < size;) {
            source.next(starts_[i]);
            ++drawn_;
            if (const std::string_view lack = lack_for(starts_[i]); !lack.empty()) {
                judge_.count_lacking(lack);
                continue;
            }
            const std::size_t known = leader().coverage().size();
            try {
                run_one(leader(), starts_[i], leading[i]);
            } catch (const PortFailure&) {
                starts_.resize(i + 1);
                throw;
            }
            if (leader().coverage().size() > known && leading[i].outcome.completed()) {
                source.keep(starts_[i]);
            }
            following[i].state = starts_[i];
            ++i;
        }
        starts_.resize(i);
        (original_leads_ ? port_ : original_)->call_all(std::span(following).first(i));
    }

    std::string_view lack_for(const Values& start) const {
        const std::string_view lack = port_->lack(start);
        return lack.empty() ? original_->lack(start) : lack;
    }

    static void run_one(Caller& caller, const Values& start, Result& result) {
        result.state = start;
        result.outcome = caller.call(result.state);
    }

    Verdict run_both(const Values& start) {
        if (!lack_for(start).empty()) {
            return Verdict::apart;
        }
        run_one(*original_, start, original_result_);
        run_one(*port_, start, port_result_);
        return judge(start, original_result_, port_result_);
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
            throw Unrepeatable("the same case then agreed, so a side keeps state between calls");
        }
    }

    std::optional<Experiment> probe(Values& start, const World& world) {
        make_valid(routine_, world, start);
        return run_both(start) == Verdict::apart ? std::nullopt
                                                 : std::optional(Experiment{original_result_, port_result_});
    }

    /// These two take the results that the sides last gave.
    SavedCall saved_call(const Values& start) const {
        SavedCall call{&plan_.game, &routine_, world_, start, original_result_.state};
        const Outcome& outcome = original_result_.outcome;
        call.expected = routine_.fields.where(
            [&](const Field& field) { return outcome.completed() && outcome.reports(field.slot); });
        call.exit = outcome.exit == exits::unstated ? exits::returned : outcome.exit;
        return call;
    }

    Failure failure_at(const Values& start, const Values& plain) const {
        Difference difference = difference_between(routine_.fields, start, original_result_, port_result_);
        difference.start = list_values(routine_.fields, start, plain);
        return {std::move(difference), saved_call(start)};
    }

    void explain(Values start, const Values& plain, const World& world, Failure& failure) {
        shrink(start, plain, world);
        failure = failure_at(start, plain);
        Difference& difference = failure.difference;
        // The port's path if it has one, since that is the code to mend.
        if (difference.original.strays.empty()) {
            difference.set_path(plan_.port.name(), port_->path(start));
        }
        if (difference.path.empty()) {
            difference.set_path(plan_.original.name(), original_->path(start));
        }
        const Probe nearby = [&](Values& state) { return probe(state, world); };
        std::ranges::move(hints_from_probing(routine_.fields, start, nearby), std::back_inserter(difference.hints));
    }

    void shrink(Values& start, const Values& plain, const World& world) {
        require_independence_of_noise(start);
        const auto still_fails = [&](Values& candidate) {
            make_valid(routine_, world, candidate);
            return run_both(candidate) == Verdict::differ;
        };
        require_repeatable(start);
        // Each try at a loop that never ends costs a whole budget.
        const bool slow = original_result_.outcome.exit == exits::budget || port_result_.outcome.exit == exits::budget;
        shrink_state(routine_.fields, start, plain, still_fails, slow ? most_shrink_tries / 20 : most_shrink_tries);
        require_independence_of_noise(start);
        require_repeatable(start);
    }

    const Plan& plan_;
    const Routine& routine_;
    std::unique_ptr<Caller> original_;
    std::unique_ptr<Caller> port_;
    std::unique_ptr<Caller> reference_;  ///< Made when neither side is the reference, and one of them stops.
    bool original_leads_;
    Judge judge_ = plan_.judge();
    std::size_t drawn_ = 0;  ///< For the last batch, which has those that neither side lacks.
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
