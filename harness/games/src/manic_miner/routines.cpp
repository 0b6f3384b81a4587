#include "manic_miner/game.hpp"

namespace lockstep::games::manic_miner {

void add_routines(Description& core) {
    core.routine<port::Buttons>(
            {.name = "move_willy",
             .original = "35515",
             .about = "Jumps or falls, crumbles the floor, reads the buttons and steps sideways",
             .exits = {std::string(death_exit)},
             .aim = aim_move_willy,
             .constrain = constrain_move_willy},
            [](port::State& state, const Cavern& cavern, port::Buttons& buttons) {
                port::Screen working = state.lasting;
                switch (port::move_willy(state, working, cavern, buttons)) {
                    case port::Exit::returned: return Outcome{};
                    case port::Exit::death: return Outcome{death_exit};
                    default: return Outcome{exits::out_of_scope, "the game would use memory outside the cavern's"};
                }
            })
        .changes(
            {"cell_x", "cell_y", "y", "anim", "facing", "moving", "airborne", "jump_counter", "attributes", "pixels"})
        .ignores({"switches"})
        .argument({.name = "left", .about = "held"}, &port::Buttons::left)
        .argument({.name = "right", .about = "held"}, &port::Buttons::right)
        .argument({.name = "jump", .about = "held"}, &port::Buttons::jump);
}

}  // namespace lockstep::games::manic_miner
