// Completes a start that a user gives, and makes any state one that may be played.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "sm64/game.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::Action;
using port::SurfaceKind;

/// Each of the first takes the value of the second, unless it is given.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> follow_position{
    {{"gfx_x", "x"}, {"gfx_y", "y"}, {"gfx_z", "z"}, {"peak_height", "y"}}};

bool is_surface_or_none(const port::World& world, Value id) {
    return id == port::no_surface || (as_unsigned(id) < world.surfaces().size() &&
                                      world.surfaces()[as_unsigned(id)].kind != SurfaceKind::dropped);
}

/// The game has no place for these, so a side that keeps them as it does could not give them back.
void clear_what_is_unused(StateView state) {
    using enum port::SharedWords;
    const port::SharedWords use =
        port::shared_words_of(Action{wrap<u32>(state["action"])}, wrap<u16>(state["action_state"]));
    const auto keep_if = [&](bool used, std::initializer_list<std::string_view> fields) {
        for (const std::string_view field : fields) {
            state[field] = used ? state[field] : 0;
        }
    };
    keep_if(use == long_jump, {"long_jump_slow"});
    keep_if(use == pole_or_tornado, {"spin_on_object"});
    keep_if(use == pole_or_tornado || use == whirlpool, {"height_on_object"});
    keep_if(use == cannon, {"cannon_yaw", "cannon_aim"});
    keep_if(use == burning, {"burn_timer"});
    const bool moved =
        state["unshoved_x"] != state["x"] || state["unshoved_y"] != state["y"] || state["unshoved_z"] != state["z"];
    keep_if(state["shoved"] != 0 && moved, {"shoved", "unshoved_x", "unshoved_y", "unshoved_z"});
}

}  // namespace

void complete_start(const World& world, const Start& start) {
    for (const auto& [follower, leader] : follow_position) {
        if (!start.gives(follower)) {
            start.state[follower] = start.state[leader];
        }
    }
    const auto& terrain = world.as<port::World>();
    for (const std::string_view field : surface_fields) {
        if (!is_surface_or_none(terrain, start.state[field])) {
            start.refuse(field,
                         fmt::format("expected -1, or one of the world's {} triangles that has an area, found {}",
                                     terrain.surfaces().size(), start.state[field]));
        }
    }
    constexpr Value sounds_played = 0x70000;  // They only keep a sound from playing twice.
    start.state["flags"] &= ~sounds_played;
    if (const Value flags = start.state["flags"]; (flags & ~modelled_flags) != 0) {
        start.refuse("flags", fmt::format("only the bits 0x{:08X} are modelled; without the others this is {}",
                                          modelled_flags, flags & modelled_flags));
    }
    start.state["held"] &= modelled_buttons;
}

void constrain_start(const World& world, StateView state) {
    for (const std::string_view field : surface_fields) {
        if (!is_surface_or_none(world.as<port::World>(), state[field])) {
            state[field] = port::no_surface;
        }
    }
    state["flags"] &= modelled_flags;
    state["held"] &= modelled_buttons;
    // The ids of objects stay, since the real game keeps them after the objects have gone.
    // No object shoves him out of the map, and a number that the game would crash on is no place that he has been.
    for (const std::string axis : {"x", "y", "z"}) {
        const float was = state.real("unshoved_" + axis);
        if (!(std::abs(was - state.real(axis)) < 0x10000) || std::fpclassify(was) == FP_SUBNORMAL) {
            state["shoved"] = 0;
        }
    }
    clear_what_is_unused(state);
}

}  // namespace lockstep::games::sm64
