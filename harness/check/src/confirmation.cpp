#include "check/confirmation.hpp"

#include <fmt/format.h>

#include "check/lockstep.hpp"

namespace lockstep {

Confirmation confirm_scenario(const Scenario& scenario, const Side& side) {
    const Game& game = *scenario.game;
    const auto reference = entered(game.reference_player(), scenario.world);
    const auto player = entered(side.player(), scenario.world);
    Judge judge(game.fields, {}, side.name());
    Lockstep loop(scenario, {*reference, *player, judge});
    Confirmation result{side.name(), side.notes()};
    while (!result.difference && loop.next()) {
        if (loop.verdict() == Verdict::declined) {
            throw Skipped(loop.reason());
        }
        if (loop.verdict() == Verdict::lacking) {
            throw Skipped(
                fmt::format("{} lacks the {}, which frame {} needs", side.name(), loop.lack(), loop.row().frame));
        }
        if (loop.verdict() == Verdict::agree) {
            result.frames = loop.row().frame;
        } else {
            result.difference = loop.difference(game, scenario.world);
            result.difference->start = list_values(game.fields, loop.before(), scenario.start);
        }
    }
    result.allowances = judge.take_allowances();
    return result;
}

}  // namespace lockstep
