// Checks a routine a call at a time.
#include <algorithm>

#include <fmt/format.h>

#include "case_source.hpp"
#include "shrink.hpp"

namespace lockstep {
namespace {

constexpr std::uint64_t other_noises = 8;
constexpr std::size_t most_shrink_tries = 4000;

bool is_blamed(const std::string& name, const Difference& difference) {
    const auto names_it = [&](const std::string& stray) { return stray.find(name + ':') != std::string::npos; };
    return std::ranges::count(difference.fields, name, &FieldDifference::name) != 0 ||
           std::ranges::any_of(difference.original.strays, names_it) ||
           std::ranges::any_of(difference.port.strays, names_it);
}

class CallRunner final : public ShardRunner {
public:
    explicit CallRunner(const Plan& plan)
        : plan_(plan),
          routine_(plan.routine),
          original_(plan.original.caller(routine_)),
          port_(plan.port.caller(routine_)),
          machine_(plan.original.architecture() != nullptr ? *original_ : *port_) {}

    Tally run(const Shard& shard) override {
        world_ = routine_.needs_world ? shard.world : World();
        original_->prepare(world_, shard.seed);
        port_->prepare(world_, shard.seed);
        CaseSource source(plan_, shard);
        Tally tally;
        Values start;
        Verdict verdict = Verdict::agree;
        for (std::uint64_t i = 0; i < shard.cases && verdict != Verdict::differ; ++i) {
            source.next(start);
            const std::size_t known = machine_.coverage().size();
            verdict = run_both(start);
            tally.count(verdict, original_result_, port_result_);
            if (machine_.coverage().size() > known && verdict == Verdict::agree) {
                source.keep(start);
            }
        }
        tally.reached.assign(machine_.coverage().begin(), machine_.coverage().end());
        if (verdict == Verdict::differ) {
            tally.failure = investigate(std::move(start), shard);
        }
        return tally;
    }

private:
    static void run_one(Caller& caller, const Values& start, Result& result) {
        result.state = start;
        result.outcome = caller.call(result.state);
    }

    Verdict run_both(const Values& start) {
        run_one(*original_, start, original_result_);
        run_one(*port_, start, port_result_);
        return judge(original_result_, port_result_, plan_.port.is_reference());
    }

    /// A port cannot be blamed for missing what the original takes from outside its fields.
    void require_independence_of_noise(const Values& start, std::uint64_t seed) {
        run_both(start);
        for (std::uint64_t noise = 0; noise < other_noises; ++noise) {
            const std::uint64_t other_seed = Random::derive(seed, noise);
            Result again;
            original_->prepare(world_, other_seed);
            run_one(*original_, start, again);
            original_->prepare(world_, seed);
            if (again.outcome.exit != original_result_.outcome.exit ||
                (again.outcome.completed() && again.state != original_result_.state)) {
                const std::string input = original_->unbound_input(start, other_seed);
                throw Error(fmt::format("{}/{}: the binding misses an input: the result on {} depends on {}",
                                        plan_.game.name, routine_.name, plan_.original.name(),
                                        input.empty() ? "something that none of its fields sets" : input));
            }
        }
    }

    Failure investigate(Values start, const Shard& shard) {
        require_independence_of_noise(start, shard.seed);
        Values plain = routine_.fields.initial_values();
        take_game_fields(plan_.game, plan_.game.default_start(shard.world), routine_, plain);
        const auto still_fails = [&](Values& candidate) {
            make_valid(routine_, shard.world, candidate);
            return run_both(candidate) == Verdict::differ;
        };
        // Each try at a loop that never ends costs a whole budget.
        const bool slow = original_result_.outcome.exit == exits::budget || port_result_.outcome.exit == exits::budget;
        shrink_state(routine_.fields, start, plain, still_fails, slow ? most_shrink_tries / 20 : most_shrink_tries);
        require_independence_of_noise(start, shard.seed);

        Difference difference = difference_between(routine_.fields, start, original_result_, port_result_);
        difference.start = list_values(routine_.fields, start, plain);
        add_path(difference, start);
        SavedCall call{&plan_.game, &routine_, world_, start, original_result_.state};
        call.expected = routine_.fields.where([&](const Field&) { return original_result_.outcome.completed(); });
        call.exit = original_result_.outcome.exit;
        return {std::move(difference), std::move(call)};
    }

    /// The port's path if it has one, since that is the code to mend.
    void add_path(Difference& difference, const Values& start) {
        const bool on_port = plan_.port.architecture() != nullptr && difference.original.strays.empty();
        difference.path = (on_port ? port_ : original_)->path(start);
        difference.path_side = (on_port ? plan_.port : plan_.original).name();
        for (PathStep& step : difference.path) {
            std::erase_if(step.last_wrote, [&](const std::string& name) { return !is_blamed(name, difference); });
        }
    }

    const Plan& plan_;
    const Routine& routine_;
    std::unique_ptr<Caller> original_;
    std::unique_ptr<Caller> port_;
    const Covered& machine_;
    World world_;
    Result original_result_;
    Result port_result_;
};

}  // namespace

std::unique_ptr<ShardRunner> call_runner(const Plan& plan) {
    return std::make_unique<CallRunner>(plan);
}

}  // namespace lockstep
