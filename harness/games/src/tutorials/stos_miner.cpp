#include "lockstep/tutorials/stos_miner.hpp"

#include "core_game.hpp"
#include "tutorials/game.hpp"

namespace lockstep::games::tutorials {

Game describe_stos_miner() {
    using stos_miner::State;
    const State& state = CoreGame<State>::state;
    constexpr Range flag{0, 1};
    CoreGame<State> game({.name = "stos-miner",
                          .title = "Let's Remake Manic Miner (STOS BASIC)",
                          .follows = "the text of Neil Halliday's tutorial, not a recording",
                          .buttons = {"left", "right", "jump"},
                          .search_space = stos_miner_space,
                          .artist = stos_miner_artist()});
    game.field({.name = "x", .about = "px", .range = Range{0, stos_miner::screen_width - 1}}, state.x);
    game.field({.name = "y", .about = "as shown, px, growing downward"}, state.y);
    game.field({.name = "height", .about = "how far the jump shows him above his real y, px", .range = Range{0, 20}},
               state.height);
    game.field({.name = "facing", .about = "0 right, 1 left", .range = flag}, state.facing);
    game.field({.name = "speed", .about = "px a frame, the way he faces", .range = flag}, state.speed);
    game.field({.name = "fall_speed", .about = "px a frame", .range = flag}, state.fall_speed);
    game.field({.name = "jumping", .about = "otherwise he is falling or standing"}, state.jumping);
    game.field(
        {.name = "angle", .about = "how far through the jump, degrees", .range = Range{0, stos_miner::last_angle}},
        state.angle);
    game.derived({.name = "picture", .about = "of the walk, 0 to 3"},
                 [](const State& shown, NoWorld /*world*/) { return walk_picture(shown); });

    game.game().place = [](const World& /*world*/, Random& random, StateView start) {
        start["x"] = random.between(0, stos_miner::screen_width - 1);
        start["y"] = random.between(0, stos_miner::floor_y);
    };
    return game.finish({.about = "One vertical blank"}, [](State& moved, NoWorld /*world*/, const Input& input) {
        return outcome_of(step(moved, {input.holds(0), input.holds(1), input.holds(2)}));
    });
}

}  // namespace lockstep::games::tutorials
