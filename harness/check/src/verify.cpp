#include "check/verify.hpp"

#include <algorithm>
#include <atomic>
#include <set>

#include <fmt/format.h>

#include "case_source.hpp"
#include "check/observe.hpp"
#include "model/in_order.hpp"
#include "shard.hpp"
#include "sides/forking.hpp"
#include "sides/sides.hpp"

namespace lockstep {
namespace {

constexpr std::uint64_t largest_shard = 2048;
/// Without a world to vary, a shard need only be short enough to share out.
constexpr std::uint64_t largest_worldless_shard = 16384;
constexpr std::size_t most_rechecked_shards = 8;
constexpr std::uint64_t largest_domain = std::uint64_t{1} << 32U;
constexpr std::uint64_t largest_default_domain = 1U << 17U;
constexpr std::uint64_t most_wasted_instructions = 1U << 24U;  ///< In a shard.

/// By name, so that a routine gets the same cases whatever else is checked.
std::uint64_t seed_for(std::uint64_t seed, const Game& game, const Routine& routine) {
    for (const char letter : game.name + '/' + routine.name) {
        seed = Random::derive(seed, static_cast<unsigned char>(letter));
    }
    return seed;
}

World world_for(const Plan& plan, const VerifyOptions& options, std::uint64_t seed) {
    const Game& game = plan.game;
    if (options.world || !game.has_world()) {
        return options.world.value_or(World());
    }
    Random random(~seed);
    return plan.port.playable(plan.original.playable(game.generate_world(random)));
}

/// What the machine code compares with is as likely to trip a port when no machine code runs.
cpu::Survey constants_of_stub(const Game& game, const Routine& wanted) {
    cpu::Survey all;
    const auto stub = game.stub ? machine_side(game, {"stub", game.stub()}) : nullptr;
    for (const Routine& routine : game.routines) {
        if (stub && stub->has(routine) && (&routine == &wanted || wanted.is_frame())) {
            const cpu::Survey survey = stub->survey(routine).value();
            all.integers.insert(all.integers.end(), survey.integers.begin(), survey.integers.end());
            all.floats.insert(all.floats.end(), survey.floats.begin(), survey.floats.end());
        }
    }
    return all;
}

bool is_walked(std::uint64_t inputs, const Routine& routine, const VerifyOptions& options) {
    return options.exhaustive || inputs <= options.cases.value_or(std::max(routine.cases, largest_default_domain));
}

std::uint64_t shard_size_for(const Routine& routine, std::uint64_t cases, bool exhaustive) {
    const bool has_world = routine.needs_world || routine.is_frame();
    return exhaustive ? exhaustive_shard_size(cases)
                      : std::clamp<std::uint64_t>(cases / fewest_shards, 1,
                                                  has_world ? largest_shard : largest_worldless_shard);
}

void add(Check& check, Tally tally) {
    check.compared += tally.compared;
    for (const auto& [exit, count] : tally.apart) {
        check.apart[std::string(exit)] += count;
    }
    for (const auto& [reason, count] : tally.skipped) {
        check.skipped[reason] += count;
    }
    check.allowances.add(tally.allowances);
    check.reached.insert(tally.reached.begin(), tally.reached.end());
    check.failure = std::move(tally.failure);
    check.crashes.add(std::move(tally.crashes));
}

/// Hands each thread a runner. Those that fork are made at once, before the threads start.
class Runners {
public:
    Runners(const Plan& plan, std::size_t threads) : plan_(plan) {
        while ((forks(plan.original.name()) || forks(plan.port.name())) && made_.size() < threads) {
            made_.push_back(make());
        }
    }

    std::unique_ptr<ShardRunner> take() { return made_.empty() ? make() : std::move(made_.at(taken_++)); }

private:
    std::unique_ptr<ShardRunner> make() const {
        return plan_.routine.is_frame() ? frame_runner(plan_) : call_runner(plan_);
    }

    const Plan& plan_;
    std::vector<std::unique_ptr<ShardRunner>> made_;
    std::atomic<std::size_t> taken_ = 0;
};

Tally run_or_skip(ShardRunner& runner, const Shard& shard) {
    try {
        return runner.run(shard);
    } catch (const Skipped& skipped) {
        return {.skipped = {{skipped.what(), shard.cases}}};
    } catch (const PortFailure& crash) {  // On the world.
        Tally tally;
        tally.count(crash);
        return tally;
    }
}

/// Zeros show a flag that no field sets, but hide a stray clear, so they are a second try and no substitute.
void try_again_in_zeros(ShardRunner& runner, Shard shard, Tally& tally) {
    if (tally.is_over()) {
        return;
    }
    shard.flat_noise = all_zeros;
    Tally second = run_or_skip(runner, shard);
    tally.failure = std::move(second.failure);
    tally.allowances.add(second.allowances);
    tally.crashes.add(std::move(second.crashes));
}

/// A port may have changed in a way that its files do not show, so the first jobs repeat some of a checkpoint's shards.
std::size_t shard_of_job(std::size_t job, std::size_t shards_before) {
    const std::size_t rechecked = std::min(shards_before, most_rechecked_shards);
    return job < rechecked ? job * shards_before / rechecked : shards_before + job - rechecked;
}

/// Of a Tally or a Check.
bool only_agreed(const auto& cases) {
    return !cases.failure && cases.crashes.count == 0 && cases.skipped.empty();
}

void weigh_what_was_compared(Check& check, bool walked_all, const Leniency& leniency) {
    if (check.failure || check.crashes.count != 0) {
        return;
    }
    const std::uint64_t others = check.cases() - check.compared + check.skipped_cases();
    if (check.compared == 0 && check.skipped.empty() && others != 0) {
        throw Error(fmt::format("{}/{}: nothing was compared: all {} cases trapped, ran on or were out of scope",
                                check.game->name, check.routine->name, others));
    }
    check.undecided = leniency.is_too_little(check.compared, others);
    check.exhaustive = walked_all && others == 0;
}

Branches branches_of(const Side& side, const cpu::Survey& survey, const std::set<cpu::BranchOutcome>& reached) {
    Branches branches{side.name(), std::string(side.cpu_name())};
    for (const cpu::Address branch : survey.branches) {
        for (const bool taken : {false, true}) {
            if (reached.contains({branch, taken})) {
                branches.reached.push_back({branch, taken});
            } else {
                branches.missed.push_back({branch, taken});
                branches.missed_in_words.push_back(side.describe(branch) + (taken ? " taken" : " not taken"));
            }
        }
    }
    return branches;
}

}  // namespace

Judge Plan::judge(std::function<std::string_view(std::span<const Value>)> run_reference) const {
    ReferenceExit reference_exit;
    if (game.binding_file.empty()) {
        reference_exit = [this, run = std::move(run_reference)](std::span<const Value> before,
                                                                const Result& of_original, const Result& of_port) {
            if (original.is_reference() || port.is_reference()) {
                return (original.is_reference() ? of_original : of_port).outcome.exit;
            }
            return run(before);
        };
    }
    return {routine.fields, leniency, game.name + '/' + routine.name, std::move(reference_exit)};
}

void Crashes::add(Crashes other) {
    if (count == 0) {
        message = std::move(other.message);
        first = std::move(other.first);
    }
    count += other.count;
    timed_out = timed_out || other.timed_out;
}

void Tally::count(const PortFailure& crash, const std::function<Reproducer()>& reproduce) {
    Crashes one{1, crash.timed_out(), crash.what()};
    try {
        if (crashes.count == 0 && reproduce) {
            one.first = reproduce();
        }
    } catch (const Error&) {
        // It is the original that fails, so nothing says what the case should give.
    }
    crashes.add(std::move(one));
}

void Tally::count(Verdict verdict, const Result& original) {
    if (verdict != Verdict::apart) {
        ++compared;
        return;
    }
    for (const std::string_view exit : {exits::trap, exits::budget, exits::out_of_scope}) {
        if (exit == original.outcome.exit) {
            ++apart[exit];
        }
    }
}

std::uint64_t Progress::cases() const {
    std::uint64_t total = compared;
    for (const auto& [exit, count] : apart) {
        total += count;
    }
    return total;
}

std::uint64_t Check::skipped_cases() const {
    std::uint64_t total = 0;
    for (const auto& [reason, count] : skipped) {
        total += count;
    }
    return total;
}

std::string obstacle_to_exhaustion(const Routine& routine) {
    if (routine.needs_world || routine.is_frame()) {
        return "a world is among the inputs";
    }
    return domain_size(routine).value_or(~std::uint64_t{0}) > largest_domain ? "the inputs have more than 32 bits" : "";
}

Check verify(const Game& game, const Routine& routine, const Side& original, const Side& port,
             const VerifyOptions& options) {
    std::optional<cpu::Survey> survey = original.survey(routine);
    const Side& machine = survey ? original : port;
    survey = survey ? survey : port.survey(routine);
    // A built-in game aims its cases by hand, and its routines are known to end.
    const bool unknown_code = !game.binding_file.empty() && survey;
    if (unknown_code) {
        survey = survey_by_running(game, routine, machine, options.seed);
    }
    const std::optional<std::uint64_t> domain = domain_size(routine);
    const bool exhaustive = domain && is_walked(*domain, routine, options);
    const ValueSource values(survey ? *survey : constants_of_stub(game, routine),
                             original.is_recompiled() || port.is_recompiled());
    const std::uint64_t cases = exhaustive ? *domain : options.cases.value_or(routine.cases);
    Plan plan{game, routine, original, port, values, exhaustive, options.leniency};
    if (unknown_code) {
        plan.sweeps = cases >= CaseSource::cases_to_sweep;
        plan.most_runaways = most_wasted_instructions / options.budget;
    }

    const std::uint64_t shard_size = shard_size_for(routine, cases, exhaustive);
    const std::size_t shards = options.part.share_of((cases + shard_size - 1) / shard_size);
    const std::size_t shards_before = options.resumed.cases() / shard_size;
    if (shards_before != 0 && shards_before >= shards) {
        throw Error("the checkpoint counts more cases than this part has");
    }
    const std::uint64_t seed = seed_for(options.seed, game, routine);
    const std::size_t rechecked = std::min(shards_before, most_rechecked_shards);
    const std::size_t jobs = rechecked + shards - shards_before;
    Runners runners(plan, std::min<std::size_t>(options.threads, jobs));
    const auto make_worker = [&] {
        return [&, runner = runners.take()](std::size_t nth) {
            const std::size_t index = options.part.job(shard_of_job(nth, shards_before));
            const std::uint64_t first = index * shard_size;
            const std::uint64_t own_seed = Random::derive(seed, index);
            const Shard shard{first, std::min(shard_size, cases - first), own_seed, world_for(plan, options, own_seed)};
            Tally tally = run_or_skip(*runner, shard);
            if (unknown_code && index % fewest_shards == 1) {
                try_again_in_zeros(*runner, shard, tally);
            }
            return tally;
        };
    };

    Check check{options.resumed, &game, &routine, &original, &port, options.seed, options.resumed.cases()};
    std::size_t done = shards_before;
    std::size_t left_to_recheck = rechecked;
    run_in_order(jobs, options.threads, make_worker, [&](Tally tally) {
        if (left_to_recheck != 0) {
            --left_to_recheck;
            if (only_agreed(tally)) {
                return true;
            }
            check = {{}, &game, &routine, &original, &port, options.seed};
            add(check, std::move(tally));
            return false;
        }
        add(check, std::move(tally));
        if (++done < shards && options.on_progress && only_agreed(check)) {
            options.on_progress(check, static_cast<double>(done) / static_cast<double>(shards));
        }
        return !check.failure && !check.crashes.are_enough();
    });
    weigh_what_was_compared(check, exhaustive && options.part.is_whole(), options.leniency);
    if (survey) {
        check.branches = branches_of(machine, *survey, check.reached);
    }
    return check;
}

}  // namespace lockstep
