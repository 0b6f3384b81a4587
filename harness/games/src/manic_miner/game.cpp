#include "manic_miner/game.hpp"

#include "formats/json_output.hpp"

namespace lockstep::games::manic_miner {
namespace {

Outcome play(port::State& state, const Cavern& cavern, const Input& input) {
    const port::Status ended = port::step(state, cavern, buttons_of(input));
    return outcome_of(ended, exit_for(state.outcome));
}

}  // namespace

Game describe() {
    Description core({.name = "manic-miner",
                      .title = "Manic Miner",
                      .follows = "recordings of the Bug-Byte release for the ZX Spectrum",
                      .buttons = {"left", "right", "jump"},
                      .read_world = read_world,
                      .write_world = write_world,
                      .generate_world = generate_world,
                      .complete_start = complete_start,
                      .place = place_willy,
                      .constrain = constrain_start,
                      .stub = stub_binding,
                      .whole_stub = whole_stub,
                      .recognise = recognise,
                      .world_arrays = world_arrays,
                      .search_space = search_space,
                      .artist = artist()});
    add_fields(core);
    add_routines(core);
    return core.finish({.original = "34574",
                        .about = "One pass of the main loop",
                        .exits = {std::string(death_exit), std::string(portal_exit)},
                        .cases = 50'000},
                       play);
}

}  // namespace lockstep::games::manic_miner
