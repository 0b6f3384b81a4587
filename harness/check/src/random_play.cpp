#include "random_play.hpp"

#include "value_source.hpp"

namespace lockstep {

void make_valid(const Game& game, const World& world, std::span<Value> state) {
    fit(game.fields, state);
    if (game.constrain) {
        game.constrain(world, StateView(game.fields, state));
    }
}

Values random_start(const Game& game, const World& world, Random& random) {
    Values state = game.default_start(world);
    if (game.place) {
        game.place(world, random, StateView(game.fields, state));
    }
    make_valid(game, world, state);
    return state;
}

RandomHands::RandomHands(const Game& game, Random& random)
    : game_(game), patience_(random.pick<std::size_t>({2, 4, 8, 8, 16, 40})) {
    for (std::size_t button = 0; button < game.buttons.size(); ++button) {
        input_.buttons |= random.one_in(4) ? 1U << button : 0;
    }
    for (const Field& axis : game.axes) {
        move_axis(axis, random);
    }
}

void RandomHands::move_axis(const Field& axis, Random& random) {
    const Range limits = axis.limits();
    const auto reach = random.pick<Value>({0, limits.high / 4, limits.high, limits.high, limits.high + 1});
    for (std::size_t i = 0; i < axis.count; ++i) {
        const Value value = random.one_in(6) ? 0 : random.between<Value>(-reach, reach);
        input_.axes.at(axis.slot + i) = static_cast<std::int32_t>(fit(axis, value));
    }
}

Input RandomHands::next(Random& random) {
    // A button is let go sooner than it is pressed, or most frames would hold opposite directions.
    for (std::size_t button = 0; button < game_.buttons.size(); ++button) {
        input_.buttons ^= random.one_in(input_.holds(button) ? patience_ : 3 * patience_) ? 1U << button : 0;
    }
    for (const Field& axis : game_.axes) {
        if (random.one_in(3 * patience_)) {
            move_axis(axis, random);
        }
    }
    return input_;
}

std::vector<Values> states_in_play(const Game& game, const World& world, Random& random) {
    constexpr int starts = 8;
    constexpr int frames = 64;
    const auto player = game.reference_player();
    player->enter(world);
    std::vector<Values> states;
    for (int start = 0; start < starts; ++start) {
        player->start(states.emplace_back(random_start(game, world, random)));
        RandomHands hands(game, random);
        for (int frame = 0; frame < frames && player->step(hands.next(random), nullptr).exit == exits::returned;
             ++frame) {
            if (random.one_in(3)) {
                player->read(states.emplace_back(game.fields.slots()));
            }
        }
    }
    return states;
}

}  // namespace lockstep
