#include "sm64/game.hpp"

#include <algorithm>
#include <iterator>

#include "formats/json_output.hpp"
#include "scan/scans.hpp"
#include "whole_game/whole_game.hpp"

namespace lockstep::games::sm64 {
namespace {

bool has_unmodelled_action(StateView row) {
    return !port::is_modelled(port::Action{wrap<u32>(row["action"])});
}

std::vector<std::string> world_warnings(const World& world) {
    std::vector<std::string> warnings = out_of_bounds(world);
    std::ranges::copy(reach_warnings(world), std::back_inserter(warnings));
    return warnings;
}

}  // namespace

World with_scene(const World& world, const Scene& scene) {
    const auto& terrain = world.as<port::World>();
    World other = world;
    other.data = World::of(terrain.starting_in(scene_or_own(scene, terrain))).data;
    other.path.clear();
    return other;
}

Game describe() {
    Description core({
        .name = "sm64",
        .title = "Super Mario 64",
        .follows = "recordings of the US release",
        .buttons = {"a", "b", "z"},
        .axes = pad_axes(),
        .read_world = read_world,
        .write_world = write_world,
        .generate_world = generate_world,
        .with_variant = with_variant,
        .read_scenes = read_scenes,
        .write_scenes = write_scenes,
        .read_scene = read_scene,
        .write_scene = write_scene,
        .with_scene = with_scene,
        .moving_scene = moving_scene,
        .complete_start = complete_start,
        .outside_model = has_unmodelled_action,
        .place = place_on_floor,
        .constrain = constrain_start,
        .stub = stub_binding,
        .whole_stub = [] { return whole_program(stub_build()); },
        .recognise = recognise,
        .import_world = import_mesh,
        .world_warnings = world_warnings,
        .world_arrays = world_arrays,
        .scene_arrays = scene_arrays,
        .search_space = search_space,
        .scans = &scan::mario_scans(),
        .artist = artist(),
        .controller = controller(),
    });
    add_fields(core);
    add_routines(core);
    Game game = core.finish({.original = "execute_mario_action",
                             .about = "One frame of Mario: the pad, his action, and its animation",
                             .exits = {std::string(warp_exit)},
                             .aim = aim_frame},
                            play_frame);
    game.features = features(game);
    return game;
}

}  // namespace lockstep::games::sm64
