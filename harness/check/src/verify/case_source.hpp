// The starting states of one shard's calls.
#pragma once

#include <optional>

#include "verify/shard.hpp"

namespace lockstep {

/// How many inputs a routine has, if they can be walked one by one.
std::optional<std::uint64_t> domain_size(const Routine& routine);

/// How many cases a shard has when that many inputs are walked. Checkpoints depend on it.
std::uint64_t exhaustive_shard_size(std::uint64_t inputs);

/// Brings any state into range, and within what the routine accepts.
void make_valid(const Routine& routine, const World& world, std::span<Value> state);

/// Copies the fields that a routine shares with the game from a whole state.
void take_game_fields(const Game& game, std::span<const Value> whole, const Routine& routine, std::span<Value> state);

class CaseSource {
public:
    static constexpr std::uint64_t cases_to_sweep = 1U << 17U;

    CaseSource(const Plan& plan, const Shard& shard);

    void next(Values& state);

    /// For a case that reached a branch outcome that none before it had: later ones are made by changing it.
    void keep(const Values& state) { corpus_.push_back(state); }

private:
    /// One value that the routine reads, as a place in the number of an exhaustive case.
    struct Digit {
        std::size_t slot;
        Value low;
        std::uint64_t count;
    };

    void draw_fresh(Values& state, bool from_play);
    void mutate(Values& state);
    void walk(Values& state);
    bool sweep(Values& state);

    const Plan& plan_;
    const World& world_;
    Random random_;
    std::uint64_t index_;
    std::vector<Values> played_;  ///< In the routine's layout.
    std::vector<Values> corpus_;
    std::vector<Digit> digits_;
    Values walked_;
};

}  // namespace lockstep
