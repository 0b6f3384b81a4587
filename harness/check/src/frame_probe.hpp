#pragma once

#include "check/hints.hpp"
#include "check/judge.hpp"
#include "random_play.hpp"

namespace lockstep {

struct Players {
    Player& original;
    Player& port;
};

/// One frame with this input. The players have entered the world.
inline Probe frame_probe(const Game& game, const World& world, Players players, const Input& input, Judge& judge) {
    return [&game, &world, players, input, &judge](Values& start) -> std::optional<Experiment> {
        make_valid(game, world, start);
        players.original.start(start);
        players.original.read(start);
        players.port.start(start);
        const auto play = [&](Player& player) {
            Result result{player.step(input, nullptr), start};
            if (result.outcome.completed()) {
                player.read(result.state);
            }
            return result;
        };
        Experiment tried{play(players.original), play(players.port)};
        return judge(start, tried.original, tried.port) == Verdict::apart ? std::nullopt
                                                                          : std::optional(std::move(tried));
    };
}

}  // namespace lockstep
