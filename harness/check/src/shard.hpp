// A run is cut into shards, each with a seed, a world and noise of its own, so that threads cannot change its result.
#pragma once

#include "check/judge.hpp"
#include "check/verify.hpp"
#include "sides/port_failure.hpp"
#include "value_source.hpp"

namespace lockstep {

// A stray write of the byte that the noise already has goes unseen, so even a short run gets several noises.
inline constexpr std::uint64_t fewest_shards = 8;

/// What all the shards of a check share.
struct Plan {
    const Game& game;
    const Routine& routine;
    const Side& original;
    const Side& port;
    ValueSource values;
    bool exhaustive;
    const Leniency& leniency;
    bool sweeps = false;                              ///< Every other case walks each 16-bit field through its values.
    std::uint64_t most_runaways = ~std::uint64_t{0};  ///< Calls of a shard on which the original may use up its budget.

    /// `run_reference` gives the reference's exit from a state, for when neither side is the reference.
    Judge judge(std::function<std::string_view(std::span<const Value>)> run_reference) const;
};

struct Shard {
    std::uint64_t first_case;
    std::uint64_t cases;
    std::uint64_t seed;
    World world;
    std::optional<std::uint64_t> flat_noise;  ///< In place of the seed's.
};

struct Tally {
    std::uint64_t compared = 0;
    std::map<std::string_view, std::uint64_t> apart;  ///< The keys are the literals of `exits`.
    std::vector<cpu::BranchOutcome> reached;
    std::optional<Failure> failure;
    std::map<std::string, std::uint64_t> skipped;
    Allowances allowances;
    Crashes crashes;

    void count(Verdict verdict, const Result& original);
    /// `reproduce` is called for the first, and may itself find a port failing.
    void count(const PortFailure& crash, const std::function<Reproducer()>& reproduce = {});
    bool is_over() const { return failure || crashes.are_enough(); }
};

/// One thread's means of running shards.
class ShardRunner {
public:
    virtual ~ShardRunner() = default;
    virtual Tally run(const Shard& shard) = 0;
};

std::unique_ptr<ShardRunner> call_runner(const Plan& plan);
std::unique_ptr<ShardRunner> frame_runner(const Plan& plan);

}  // namespace lockstep
