#include "check/verify.hpp"

#include <algorithm>
#include <atomic>
#include <set>

#include <fmt/format.h>

#include "check/observe.hpp"
#include "model/in_order.hpp"
#include "sides/sides.hpp"
#include "verify/case_source.hpp"
#include "verify/shard.hpp"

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

Tally run_or_skip(ShardRunner& runner, const Shard& shard) {
    Tally tally;
    try {
        return runner.run(shard);
    } catch (const Skipped& skipped) {
        tally.skipped[skipped.what()] = shard.cases;
    } catch (const PortFailure& crash) {  // On the world.
        tally.count(crash);
    }
    return tally;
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

void weigh_what_was_compared(Check& check, bool walked_all, const Leniency& leniency) {
    if (check.failure || check.crashes.count != 0) {
        return;
    }
    const std::uint64_t others = check.not_compared();
    if (check.compared == 0 && check.skipped.empty() && others != 0) {
        throw Error(fmt::format("{}: nothing was compared: all {} cases trapped, ran on or were out of scope",
                                check.name(), others));
    }
    if (check.compared == 0 && !check.allowances.lacking.empty()) {
        throw Error(fmt::format("{}: nothing was compared: the cases need what is not ported, such as the {}",
                                check.name(), check.allowances.lacking.begin()->first));
    }
    check.undecided = leniency.is_too_little(check.compared, others);
    check.exhaustive = walked_all && others == 0 && check.allowances.lacking.empty();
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

/// Those of this part that no checkpoint has been through, up to the first that differs.
Check run_shards(const Plan& plan, std::uint64_t cases, bool unknown_code, const VerifyOptions& options) {
    const std::uint64_t shard_size = shard_size_for(plan.routine, cases, plan.exhaustive);
    const std::size_t shards = options.part.share_of((cases + shard_size - 1) / shard_size);
    const std::size_t shards_before = options.resumed.cases() / shard_size;
    if (shards_before != 0 && shards_before >= shards) {
        throw Error("the checkpoint counts more cases than this part has");
    }
    const std::uint64_t seed = seed_for(options.seed, plan.game, plan.routine);
    const std::size_t rechecked = std::min(shards_before, most_rechecked_shards);
    const std::size_t jobs = rechecked + shards - shards_before;
    const auto make_worker = [&] {
        return [&, runner = plan.routine.is_frame() ? frame_runner(plan) : call_runner(plan)](std::size_t nth) {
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

    Check check{{options.resumed}, &plan.game,   &plan.routine,          &plan.original,
                &plan.port,        options.seed, options.resumed.cases()};
    std::size_t done = shards_before;
    std::size_t left_to_recheck = rechecked;
    run_in_order(jobs, options.threads, make_worker, [&](Tally tally) {
        if (left_to_recheck != 0) {
            --left_to_recheck;
            if (tally.only_agreed()) {
                return true;
            }
            check = {std::move(tally), &plan.game, &plan.routine, &plan.original, &plan.port, options.seed};
            return false;
        }
        check.add(std::move(tally));
        if (++done < shards && options.on_progress && check.only_agreed()) {
            options.on_progress(check, static_cast<double>(done) / static_cast<double>(shards));
        }
        return !check.is_over();
    });
    return check;
}

}  // namespace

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
    plan.surveys_port = survey && &machine != &original;
    if (unknown_code) {
        plan.sweeps = cases >= CaseSource::cases_to_sweep;
        plan.most_runaways = most_wasted_instructions / options.budget;
    }

    Check check = run_shards(plan, cases, unknown_code, options);
    weigh_what_was_compared(check, exhaustive && options.part.is_whole(), options.leniency);
    if (survey) {
        check.branches = branches_of(machine, *survey, check.reached);
    }
    return check;
}

}  // namespace lockstep
