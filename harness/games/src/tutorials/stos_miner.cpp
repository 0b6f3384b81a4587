#include "lockstep/tutorials/stos_miner.hpp"

#include "artists.hpp"
#include "core_game.hpp"
#include "core_space.hpp"
#include "tutorials/game.hpp"

namespace lockstep::games::tutorials {

Game describe_stos_miner() {
    using stos_miner::State;
    constexpr State at_first;
    constexpr Range flag{0, 1};
    CoreGame<State> game({.name = "stos-miner",
                          .title = "Let's Remake Manic Miner (STOS BASIC)",
                          .follows = "the text of Neil Halliday's tutorial, not a recording",
                          .buttons = {"left", "right", "jump"},
                          .search_space = stos_miner_space,
                          .artist = stos_miner_artist()});
    game.field({.name = "x", .about = "px", .range = Range{0, stos_miner::screen_width - 1}, .initial = at_first.x},
               &State::x);
    game.field({.name = "y", .about = "as shown, px, growing downward", .initial = at_first.y}, &State::y);
    game.field({.name = "height", .about = "how far the jump shows him above his real y, px", .range = Range{0, 20}},
               &State::height);
    game.field({.name = "facing", .about = "0 right, 1 left", .range = flag}, &State::facing);
    game.field({.name = "speed", .about = "px a frame, the way he faces", .range = flag}, &State::speed);
    game.field({.name = "fall_speed", .about = "px a frame", .range = flag}, &State::fall_speed);
    game.field({.name = "jumping", .about = "otherwise he is falling or standing"}, &State::jumping);
    game.field(
        {.name = "angle", .about = "how far through the jump, degrees", .range = Range{0, stos_miner::last_angle}},
        &State::angle);
    game.derived({.name = "picture", .about = "of the walk, 0 to 3"}, stos_miner::walk_picture);

    game.game().place = [](const World& /*world*/, Random& random, StateView state) {
        state["x"] = random.between(0, stos_miner::screen_width - 1);
        state["y"] = random.between(0, stos_miner::floor_y);
    };
    return game.finish({.about = "One vertical blank"},
                       [](State& state, NoWorld /*world*/, const Input& input, Why* /*why*/) {
                           return outcome_of(step(state, {input.holds(0), input.holds(1), input.holds(2)}));
                       });
}

}  // namespace lockstep::games::tutorials
