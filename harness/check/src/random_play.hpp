// Starts and inputs as a restless player would make them.
#pragma once

#include "model/game.hpp"

namespace lockstep {

Values random_start(const Game& game, const World& world, Random& random);

/// Brings any state into range, and within what the game accepts.
void make_valid(const Game& game, const World& world, std::span<Value> state);

/// Controls that are held for a while, since most moves take many frames.
class RandomHands {
public:
    RandomHands(const Game& game, Random& random);

    Input next(Random& random);

private:
    void move_axis(const Field& axis, Random& random);

    const Game& game_;
    std::size_t patience_;  ///< The mean number of frames between changes.
    Input input_;
};

/// States that the reference passes through in random play.
std::vector<Values> states_in_play(const Game& game, const World& world, Random& random);

}  // namespace lockstep
