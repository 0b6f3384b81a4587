// A run is cut into shards, each with a seed, a world and noise of its own, so that threads cannot change its result.
#pragma once

#include "check/verify.hpp"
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

    bool surveys_port = false;  ///< Branches are counted in the port's code, since the original has none.

    Judge judge() const { return {routine.fields, leniency, game.name + '/' + routine.name}; }
    /// What the judge must know if only one side stops. `run_reference` is for when neither side is the reference.
    std::string_view reference_exit(const Result& of_original, const Result& of_port, const auto& run_reference) const {
        const Outcome& one = of_original.outcome;
        const Outcome& other = of_port.outcome;
        if (one.exit == other.exit || (one.completed() && other.completed()) || !game.binding_file.empty()) {
            return {};
        }
        return original.is_reference() ? one.exit : port.is_reference() ? other.exit : run_reference();
    }
};

struct Shard {
    std::uint64_t first_case;
    std::uint64_t cases;
    std::uint64_t seed;
    World world;
    std::optional<std::uint64_t> flat_noise;  ///< In place of the seed's.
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
