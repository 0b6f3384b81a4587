// Rows: what the original did, frame after frame. A side playing a scenario, a trace and random play are sources.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "check/playback.hpp"

namespace lockstep {

struct Row {
    std::size_t frame = 0;       ///< 0 is a start. A source may have many.
    std::optional<Input> input;  ///< Of the frame that led here, unless a trace has gone on past its inputs.
    Scene scene;                 ///< Of that frame, or of the one after a start. Empty for the world's own.
    Result result;

    /// The state that a side starts from to come here. Unless the row `restarts`, it may be left empty for the row
    /// before, or for a start itself.
    Values from;
    bool restarts = false;  ///< The side starts again from there, whatever it did before.

    bool ended = false;                              ///< The original has no such row, and the result's cause says why.
    bool has_exit = true;                            ///< A trace shows only that a frame completed.
    bool in_step = true;                             ///< As in Judge::borrow.
    bool outside = false;                            ///< Of the model, so that nothing is compared.
    bool marked = false;                             ///< As outside by its scenario. The next row restarts the side.
    std::vector<std::string_view> stops;             ///< The exits by which a side may stop here, since the model does.
    std::vector<const Field*> with_unmodelled_bits;  ///< Those in which a side may keep bits that the model lacks.

    std::vector<cpu::BranchOutcome> discovered;  ///< In the original's code, for the first time.
};

class Rows {
public:
    virtual ~Rows() = default;

    /// False if there are no more. `row` is a new one, or one that this source filled in before.
    virtual bool next(Row& row) = 0;
    /// The rest of the latest play would not be compared, so it may be left out.
    virtual void abandon() {}
};

/// A side plays a scenario.
class PlayedRows final : public Rows {
public:
    /// The player has entered the scenario's world.
    PlayedRows(const Scenario& scenario, Player& player) : playback_(scenario, player) {}

    bool next(Row& row) override;
    /// The frame that it could not complete, if it has come to one.
    std::optional<std::size_t> stop() const { return stop_; }

private:
    Playback playback_;
    bool started_ = false;
    bool ended_ = false;
    std::optional<std::size_t> stop_;
};

}  // namespace lockstep
