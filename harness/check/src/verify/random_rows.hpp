// Random play as rows: many short plays, from plain starts, odd ones, and those that found new branches.
#pragma once

#include "check/rows.hpp"
#include "random_play.hpp"
#include "verify/shard.hpp"

namespace lockstep {

class RandomRows final : public Rows {
public:
    /// The players have entered the shard's world. What the original declines or fails on goes in the tally, and makes
    /// no row.
    RandomRows(const Plan& plan, const Shard& shard, Player& original, const Player& port, Tally& tally);

    /// Begins a new play, and runs out after so many frames.
    void allow(std::uint64_t frames);
    /// Later plays may start from near this state.
    void keep(const Values& state) { corpus_.push_back(state); }

    bool next(Row& row) override;
    void abandon() override { left_in_play_ = 0; }

private:
    void aim(Values& start);
    void draw_start(Values& start);
    void begin_play(Values& start);
    /// False if the original lacks what that takes.
    bool play(Row& row);

    const Plan& plan_;
    const World& world_;
    Player& original_;
    const Player& port_;
    Tally& tally_;
    Random random_;
    std::vector<Values> corpus_;
    std::optional<RandomHands> hands_;
    std::uint64_t left_ = 0;
    std::uint64_t left_in_play_ = 0;
    std::size_t frame_ = 0;
    Turn turn_;
};

}  // namespace lockstep
