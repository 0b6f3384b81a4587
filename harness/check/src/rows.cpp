#include "check/rows.hpp"

#include <utility>

namespace lockstep {

bool PlayedRows::next(Row& row) {
    if (std::exchange(started_, true)) {
        if (playback_.out_of_inputs()) {
            return false;
        }
        ended_ = ended_ || playback_.over();
        if (ended_) {
            playback_.pass();
        } else {
            playback_.step();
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
