#include "model/side.hpp"

namespace lockstep {

void Player::set_scene(const Scene& /*scene*/) {
    throw Skipped("it takes objects only with the world, so they cannot change during play");
}

void Player::play(Turn& turn) {
    turn.result.outcome = {};
    if (turn.input && turn.scene.data) {
        set_scene(turn.scene);
    }
    if (turn.input) {
        turn.result.outcome = step(*turn.input, nullptr);
    } else {
        start(turn.result.state);
    }
    if (turn.result.outcome.completed()) {
        read(turn.result.state);
    }
    turn.played = true;
}

void Player::play_all(std::span<Turn> turns) {
    bool goes_on = true;
    for (Turn& turn : turns) {
        try {
            if (goes_on || !turn.input) {
                play(turn);
            }
        } catch (const Skipped& skipped) {
            turn.declined = skipped.what();
        }
        goes_on = turn.played && turn.result.outcome.goes_on();
    }
}

}  // namespace lockstep
