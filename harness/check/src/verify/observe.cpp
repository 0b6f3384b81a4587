#include "check/observe.hpp"

#include <algorithm>

#include "verify/case_source.hpp"

namespace lockstep {
namespace {

/// Each has a world of its own, and draws on the constants that those before it came across.
constexpr std::uint64_t rounds = 4;
constexpr std::uint64_t cases_a_round = 1024;
constexpr std::uint64_t steps_a_round = 250'000;
constexpr std::uint64_t noise_bytes_a_round = 1U << 27U;
constexpr std::size_t most_kept = 32;

/// Until a binding has fields, noise is all that differs between cases. Laying it takes time, though.
std::uint64_t cases_a_noise(const Binding& binding) {
    std::uint64_t bytes = 0;
    for (const cpu::Region& region : binding.regions) {
        bytes += region.writable ? region.size : 0;
    }
    return std::max<std::uint64_t>(binding.lay_world ? 128 : 1, bytes * cases_a_round / noise_bytes_a_round);
}

void run_round(Watcher& watcher, const Plan& plan, std::uint64_t seed, bool with_registers) {
    Random random(~seed);
    const Shard shard{0, cases_a_round, seed, plan.game.has_world() ? plan.game.generate_world(random) : World()};
    const World world = plan.routine.needs_world ? shard.world : World();
    const std::uint64_t stride = cases_a_noise(watcher.binding());
    const std::uint64_t last_step = watcher.steps() + steps_a_round;
    CaseSource source(plan, shard);
    std::vector<std::pair<Values, std::uint64_t>> kept;
    std::uint64_t noise = 0;
    Values state;
    for (std::uint64_t i = 0; i < shard.cases && watcher.steps() < last_step; ++i) {
        if (i % stride == 0) {
            watcher.prepare(world, noise = random.next());
        }
        source.next(state);
        const bool is_new = watcher.watch(state);
        if (is_new) {
            source.keep(state);
        }
        if (with_registers && (is_new || i % 128 == 0) && kept.size() < most_kept) {
            kept.emplace_back(state, noise);
        }
    }
    for (const auto& [start, its_noise] : kept) {
        if (its_noise != noise) {
            watcher.prepare(world, noise = its_noise);
        }
        watcher.try_registers(start, random);
    }
}

std::unique_ptr<Watcher> watch(const Game& game, const Routine& routine, const Side& side, std::uint64_t seed,
                               bool with_registers) {
    std::unique_ptr<Watcher> watching = watcher(side, routine);
    const Leniency none;
    for (std::uint64_t round = 0; round < rounds; ++round) {
        const Plan plan{game, routine, side, side, ValueSource(watching->survey(), side.is_recompiled()), false, none};
        run_round(*watching, plan, Random::derive(seed, round), with_registers);
    }
    return watching;
}

}  // namespace

Observation observe(const Game& game, const Routine& routine, const Side& side, std::uint64_t seed) {
    return watch(game, routine, side, seed, true)->observation();
}

cpu::Survey survey_by_running(const Game& game, const Routine& routine, const Side& side, std::uint64_t seed) {
    const auto watched = watch(game, routine, side, seed, false);
    watched->require_covered_inputs();
    return watched->survey();
}

}  // namespace lockstep
