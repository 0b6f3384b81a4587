#include "sonic1/game.hpp"

#include "formats/json_output.hpp"
#include "formats/movies/controller.hpp"
#include "sonic1/openggf.hpp"

namespace lockstep::games::sonic1 {
namespace {

Outcome play(port::State& sonic, const Terrain& terrain, const Input& input, const Scene& scene, Why* /*why*/) {
    const auto held = wrap<port::Buttons>(input.buttons);
    if (!scene.data) {
        return outcome_of(port::step(sonic, terrain, held));
    }
    const auto& around = scene.as<Surroundings>();
    return outcome_of(port::step(sonic, *around.terrain, around.limits, held));
}

}  // namespace

Game describe() {
    Description core({
        .name = "sonic1",
        .title = "Sonic the Hedgehog",
        .follows = "recordings of the Mega Drive release, REV00 and REV01",
        .buttons = {"up", "down", "left", "right", "b", "c", "a"},  // In the order of the pad's bits.
        .read_world = read_world,
        .write_world = write_world,
        .generate_world = generate_world,
        .read_scenes = read_scenes,
        .write_scenes = write_scenes,
        .read_scene = read_scene,
        .write_scene = write_scene,
        .with_scene = with_scene,
        .place = place_on_floor,
        .stub = stub_binding,
        .whole_stub = whole_stub,
        .recognise = recognise,
        .world_arrays = world_arrays,
        .scene_arrays = scene_arrays,
        .search_space = search_space,
        .artist = artist(),
        .controller = std::make_shared<const Controller>(Controller{.console = movies::Console::mega_drive}),
        .trace_importer = openggf::importer(),
    });
    add_fields(core);
    add_routines(core);
    return core.finish(
        {.original = "SonicPlayer", .about = "One frame of the player object", .cases = 50'000, .aim = aim_frame},
        play);
}

}  // namespace lockstep::games::sonic1
