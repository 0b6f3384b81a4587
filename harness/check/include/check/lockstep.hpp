// The one loop. It sets a side beside rows, restarts it when they ask, and hands each pair of results to the judge.
//
//     for (Lockstep loop(rows, player, judge); loop.next();) {
//         if (loop.verdict() == Verdict::differ) { return loop.difference(game, world); }
//     }
#pragma once

#include <exception>
#include <functional>

#include "check/judge.hpp"
#include "check/rows.hpp"

namespace lockstep {

/// The reference's exit from a frame on which two sides leave differently, if the judge should know it.
using ReferenceExit = std::function<std::string_view(const Values& before, const Row& row, const Result& port)>;

/// Two players that have entered one world.
struct Players {
    Player& original;
    Player& port;
    Judge& judge;
    ReferenceExit reference_exit;
};

class Lockstep {
public:
    /// The side has entered the rows' world.
    Lockstep(Rows& rows, Player& side, Judge& judge, ReferenceExit reference_exit = {});
    /// The rows are those of the original, playing the scenario.
    Lockstep(const Scenario& scenario, const Players& players);
    Lockstep(const Lockstep&) = delete;
    Lockstep& operator=(const Lockstep&) = delete;

    /// Comes to the next row, or returns false. Once both have left the model, it passes over the rest of that play.
    /// If the side fails on a row, this throws, and that is the end of the loop.
    bool next();
    /// Goes on to the first row that differs, if any does. Throws Skipped if the side declines a row before that.
    bool find_difference();

    const Row& row() const { return batch_[at_].row; }
    Verdict verdict() const { return verdict_; }
    /// Why the verdict is `declined`.
    const std::string& reason() const { return declined_.value(); }
    /// Why it is `lacking`.
    std::string_view lack() const { return batch_[at_].lack; }
    /// Whether the side was started again in the middle of a play, to come to this row.
    bool restarted() const { return row().frame != 0 && batch_[at_].start != no_turn; }
    /// As the side gave it; null if it has no such row.
    const Result* played() const { return played_; }

    /// These three are as the judge left them. Nothing is before a start.
    const Values& before() const { return before_; }
    const Result& original() const { return original_; }
    const Result& port() const { return port_; }
    /// The slots in which those two results differ. None unless both have fields that mean anything.
    std::vector<std::size_t> differing_slots() const;
    Difference difference(const Game& game, const World& world) const;

private:
    static constexpr std::size_t no_turn = ~std::size_t{0};

    /// A row, and the side's turns for it.
    struct Entry {
        Row row;
        std::size_t start = no_turn;
        std::size_t frame = no_turn;
        std::string_view lack;
        bool restarts = false;  ///< Whatever came before it.
    };

    bool read_batch();
    const Values& state_before(std::size_t index) const;
    std::size_t add_turn(const std::optional<Input>& input, const Scene& scene, const Values& state);
    void play_batch();
    bool advance();
    void take_turn(std::size_t index);
    Verdict weigh();
    Verdict weigh_lack();

    std::optional<PlayedRows> own_rows_;
    Rows& rows_;
    Player& side_;
    Judge& judge_;
    ReferenceExit reference_exit_;

    std::vector<Entry> batch_;  ///< This and `turns_` only grow, so that their states are allocated once.
    std::size_t batch_size_ = 0;
    std::size_t at_ = 0;
    std::vector<Turn> turns_;
    std::size_t turn_count_ = 0;
    std::exception_ptr failure_;  ///< Of the side, somewhere in the batch.

    bool running_ = false;        ///< The side can play another frame.
    bool passing_over_ = false;   ///< The rest of this play.
    bool excused_ = false;        ///< A deviation let the last difference pass, so the side is out of step.
    std::string_view last_exit_;  ///< Of the side.
    bool ended_too_soon_ = false;
    bool sat_out_ = false;  ///< The side lacks the last row that was read, so it is out of step.
    std::optional<std::string> declined_;

    const Result* played_ = nullptr;
    Verdict verdict_ = Verdict::agree;
    bool side_has_row_ = false;
    Values before_;
    Result original_;
    Result port_;
};

}  // namespace lockstep
