#include "game.hpp"

#include <optional>

#include <fmt/format.h>

#include "artists.hpp"
#include "controller.hpp"
#include "core_space.hpp"
#include "explanation.hpp"
#include "fields.hpp"
#include "formats/json_output.hpp"
#include "import/mesh_import.hpp"
#include "machine_code.hpp"
#include "reach.hpp"
#include "routines.hpp"
#include "scan/scans.hpp"
#include "starts.hpp"
#include "terrain_generator.hpp"
#include "world_arrays.hpp"
#include "world_file.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr std::string_view warped = "warp";

port::Input pad_of(const Input& input) {
    port::Input pad{.stick_x = wrap<i8>(input.axes[0]),
                    .stick_y = wrap<i8>(input.axes[1]),
                    .camera_yaw = port::Angle(input.axes[2])};
    pad.buttons.set_if(input.holds(0), port::Button::a);
    pad.buttons.set_if(input.holds(1), port::Button::b);
    pad.buttons.set_if(input.holds(2), port::Button::z);
    return pad;
}

Outcome play(port::State& mario, const port::World& world, const Scene& scene, const Input& input, Why* why) {
    std::optional<Explanation> explanation;
    if (why != nullptr) {
        why->push_back("starts in " + action_text(mario.action));
        explanation.emplace(*why);
    }
    const port::Outcome ended =
        port::step(mario, world, scene_or_own(scene, world), pad_of(input), explanation ? &*explanation : nullptr);
    Outcome outcome = outcome_of(ended, mario.warp == port::Warp::none ? exits::returned : warped);
    if (ended.exit != port::Exit::returned) {
        outcome.cause = fmt::format("in {}: {}", action_text(ended.action), ended.cause);
    }
    return outcome;
}

bool has_unmodelled_action(StateView row) {
    return !port::is_modelled(port::Action{wrap<u32>(row["action"])});
}

std::vector<std::string> world_warnings(const World& world) {
    std::vector<std::string> warnings = out_of_bounds(world);
    for (std::string& warning : reach_warnings(world)) {
        warnings.push_back(std::move(warning));
    }
    return warnings;
}

}  // namespace

Game describe() {
    Description core({
        .name = "sm64",
        .title = "Super Mario 64",
        .follows = "recordings of the US release",
        .buttons = {"a", "b", "z"},
        .axes = pad_axes(),
        .read_world = read_mesh,
        .write_world = write_mesh,
        .generate_world = [](Random& random) { return World::of(port::World(generate_mesh(random))); },
        .world_for_ports = with_objects_always_solid,
        .complete_start = complete_start,
        .outside_model = has_unmodelled_action,
        .place = place_on_floor,
        .constrain = constrain_start,
        .import_world = import_mesh,
        .world_warnings = world_warnings,
        .world_arrays = world_arrays,
        .search_space = sm64_space,
        .scans = &scan::mario_scans(),
        .artist = sm64_artist(),
        .controller = controller(),
    });
    add_fields(core);
    add_routines(core);
    add_machine_code(core);
    return core.finish({.original = "execute_mario_action",
                        .about = "One frame of Mario: the pad, his action, and its animation",
                        .exits = {std::string(warped)},
                        .aim = aim_frame},
                       play);
}

}  // namespace lockstep::games::sm64
