#include "check/confirmation.hpp"

#include "check/judge.hpp"
#include "check/playback.hpp"
#include "formats/state_json.hpp"

namespace lockstep {

Confirmation confirm_scenario(const Scenario& scenario, const Side& side) {
    const Game& game = *scenario.game;
    const auto reference = game.reference_player();
    const auto player = side.player();
    reference->enter(scenario.world);
    player->enter(scenario.world);
    Playback expected(scenario, *reference);
    Playback played(scenario, *player);

    const Leniency none;
    Judge judge(game.fields, none, side.name());
    Confirmation result{side.name(), side.notes()};
    while (!expected.over() && !result.difference) {
        const Values before = expected.now().state;
        expected.step();
        played.step();
        Result original = expected.now();
        Result port = played.now();
        if (judge(before, original, port) == Verdict::agree) {
            ++result.frames;
        } else {
            Difference& difference = result.difference.emplace(difference_between(game.fields, before, original, port));
            difference.frame = expected.frame();
            difference.input = input_members(game, expected.last_input());
            difference.start = list_values(game.fields, before, scenario.start);
        }
    }
    result.allowances = judge.take_allowances();
    return result;
}

}  // namespace lockstep
