#include "check/rows.hpp"

#include <utility>

namespace lockstep {

bool PlayedRows::next(Row& row) {
    if (std::exchange(started_, true)) {
        if (playback_.out_of_inputs()) {
            return false;
        }
        ended_ = ended_ || playback_.over();
        row.from = playback_.now().state;
        if (ended_) {
            playback_.pass();
        } else {
            playback_.step();
        }
        row.restarts = !ended_ && playback_.apply_settings(row.from);
        row.outside = playback_.was_outside();
        if (!row.restarts) {
            row.from.clear();
        }
        row.input = playback_.last_input();
    }
    row.scene = playback_.scene();
    row.frame = playback_.frame();
    row.result = playback_.now();
    row.ended = ended_;
    if (ended_) {
        row.result.outcome = {ended, "the run has ended"};
    } else if (!row.result.outcome.completed()) {
        stop_ = row.frame;
    }
    return true;
}

}  // namespace lockstep
