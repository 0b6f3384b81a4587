#pragma once

#include <utility>

#include "formats/trace_file.hpp"
#include "model/scenario.hpp"
#include "random_play.hpp"

namespace lockstep {

/// A trace's rows as whole states: the reference plays along, and supplies what is no column.
class Recording {
public:
    Recording(const Scenario& scenario, const std::filesystem::path& path)
        : scenario_(scenario),
          trace_(path, scenario.game->fields),
          reference_(scenario.game->reference_player()),
          row_(scenario.start) {
        reference_->enter(scenario.world);
        reference_->start(scenario.start);
    }

    std::span<const std::size_t> columns() const { return trace_.columns(); }
    std::vector<std::string> left_out() const { return trace_.left_out(); }
    bool next_row() { return trace_.next(row_); }
    /// Only its columns mean anything.
    const Values& row() const { return row_; }

    /// Plays the frame that leads to the next row, or would if there were one.
    const Outcome& play(const Input& input) { return outcome_ = reference_->step(input, nullptr); }

    /// A trace does not say how a frame ended. The reference can, if it came to the same row.
    const Outcome* outcome() const { return departs_ || !outcome_.completed() ? nullptr : &outcome_; }

    /// The present row. `restart` is the same, unless a state with the recorded values cannot be run.
    void complete(Values& whole, Values& restart) {
        whole.resize(row_.size());
        reference_->read(whole);
        departs_ = false;
        for (const std::size_t slot : columns()) {
            departs_ = std::exchange(whole[slot], row_[slot]) != row_[slot] || departs_;
        }
        restart = whole;
        if (departs_) {
            make_valid(*scenario_.game, scenario_.world, restart);
            reference_->start(restart);
            reference_->read(restart);
        }
    }

private:
    const Scenario& scenario_;
    TraceReader trace_;
    std::unique_ptr<Player> reference_;
    Values row_;
    Outcome outcome_;
    bool departs_ = false;
};

}  // namespace lockstep
