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
        Result original{players.original.step(input, nullptr), start};
        Result port{players.port.step(input, nullptr), start};
        if (!original.outcome.completed() || !port.outcome.completed()) {
            return std::nullopt;
        }
        players.original.read(original.state);
        players.port.read(port.state);
        judge(start, original, port);
        return Experiment{std::move(original.state), std::move(port.state)};
    };
}

}  // namespace lockstep
