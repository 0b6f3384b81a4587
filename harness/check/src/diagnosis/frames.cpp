#include "diagnosis/frames.hpp"

#include <algorithm>

#include "check/hints.hpp"
#include "random_play.hpp"

namespace lockstep {

void look_for_a_shift(Lockstep& loop, const Judge& judge, Difference& difference) {
    std::vector<Values> original;
    std::vector<Values> port;
    try {
        while (port.size() < rows_for_shift && (port.empty() || loop.next()) && !loop.row().ended &&
               loop.row().result.outcome.completed() && loop.played() != nullptr &&
               loop.played()->outcome.completed()) {
            original.push_back(loop.row().result.state);
            port.push_back(loop.played()->state);
        }
    } catch (const Error&) {
        // A port that has gone astray may well fail, and that must not cost the difference.
    }
    for (std::vector<Values>* rows : {&original, &port}) {
        std::ranges::for_each(*rows, [&](Values& row) { judge.blank_unseen(row); });
    }
    if (std::string hint = shift_hint(original, port); !hint.empty() && original.front() != port.front()) {
        difference.hints = {std::move(hint)};
    }
}

void probe_frame(Scenario frame, const Players& players, Difference& difference) {
    const Values failing = frame.start;
    const Probe probe = [&](Values& start) -> std::optional<Experiment> {
        make_valid(*frame.game, frame.world, start);
        frame.start = start;
        Lockstep loop(frame, players);
        loop.next();
        start = loop.row().result.state;  // With its derived fields.
        loop.next();
        if (loop.verdict() == Verdict::declined) {
            throw Skipped(loop.reason());
        }
        return loop.verdict() == Verdict::apart || loop.verdict() == Verdict::lacking
                   ? std::nullopt
                   : std::optional(Experiment{loop.original(), loop.port()});
    };
    std::ranges::move(hints_from_probing(frame.game->fields, failing, probe), std::back_inserter(difference.hints));
}

}  // namespace lockstep
