#include <array>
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

/// Null if a few tries find none.
const port::Surface* any_surface(const port::World& world, Random& random, SurfaceKind kind) {
    for (int tries = 0; tries < 64 && !world.surfaces().empty(); ++tries) {
        if (const port::Surface& surface = random.pick(world.surfaces()); surface.kind == kind) {
            return &surface;
        }
    }
    return nullptr;
}

/// In integers, so that a seed gives the same point on every host.
port::Vertex vertex_on(const port::Surface& surface, Random& random) {
    const std::array weights{random.between(1, 64), random.between(1, 64), random.between(1, 64)};
    const auto mean = [&](i16 port::Vertex::*axis) {
        const auto& [a, b, c] = surface.vertices;
        return wrap<i16>((a.*axis * weights[0] + b.*axis * weights[1] + c.*axis * weights[2]) /
                         (weights[0] + weights[1] + weights[2]));
    };
    return {mean(&port::Vertex::x), mean(&port::Vertex::y), mean(&port::Vertex::z)};
}

void move_to(StateView state, const port::Vec3& pos) {
    state.set_real("x", pos.x.value());
    state.set_real("y", pos.y.value());
    state.set_real("z", pos.z.value());
    for (const auto& [follower, leader] : follow_position) {
        state[follower] = state[leader];
    }
}

port::Vec3 as_position(port::Vertex point, int rise = 0) {
    return {port::Float::from_integer(point.x), port::Float::from_integer(point.y + rise),
            port::Float::from_integer(point.z)};
}

/// In front of a wall and facing it, or hanging from a ceiling.
void move_beside(const port::Surface& surface, Random& random, StateView state) {
    port::Vec3 pos = as_position(vertex_on(surface, random), surface.kind == SurfaceKind::wall ? -60 : -160);
    const port::Float distance = port::Float::from_integer(random.between(0, 90));
    pos.x += surface.normal.x * distance;
    pos.z += surface.normal.z * distance;
    move_to(state, pos);
    state["face_yaw"] = (surface.yaw + port::half_turn + port::Angle(random.between(-0x3000, 0x3000))).units;
}

/// Over a floor of an object, at the last height at which that is solid or the first at which it is not.
void move_to_edge_of_reach(const port::World& world, Random& random, StateView state) {
    const std::size_t level = world.mesh().triangles.size();
    for (int tries = 0; tries < 32 && level < world.surfaces().size(); ++tries) {
        const auto id = static_cast<port::SurfaceId>(level + random.below(world.surfaces().size() - level));
        const port::Object& object = *world.object_of(id);
        port::Vec3 pos = as_position(vertex_on(world.surface(id), random));
        pos.x += random.real(-1, 1);
        pos.z += random.real(-1, 1);
        port::Vec3 outside = pos;
        outside.y += 20'000.0F;
        if (world.surface(id).kind != SurfaceKind::floor || !object.is_solid_for(pos) || object.is_solid_for(outside)) {
            continue;
        }
        for (int halvings = 0; halvings < 40; ++halvings) {
            const port::Vec3 middle{pos.x, (pos.y + outside.y) / 2.0F, pos.z};
            (object.is_solid_for(middle) ? pos : outside) = middle;
        }
        move_to(state, random.one_in(2) ? pos : outside);
        return;
    }
}

Value any_modelled_action(Random& random) {
    while (true) {
        if (const port::ActionInfo& known = random.pick(port::known_actions()); known.modelled) {
            return static_cast<Value>(known.action);
        }
    }
}

/// Mostly 0.
Value now_and_then(Random& random, Value most) {
    return random.one_in(5) ? random.between<Value>(0, most) : 0;
}

float any_quarter(Random& random, int low, int high) {
    return static_cast<float>(random.between(i64{low} * 4, i64{high} * 4)) / 4;
}

void aim_start_action(Random& random, StateView state) {
    state["action"] = any_modelled_action(random);
    state["prev_action"] = any_modelled_action(random);
    state["action_state"] = now_and_then(random, 3);
    state["action_timer"] = now_and_then(random, random.pick({3, 32}));
    state["action_arg"] = now_and_then(random, random.pick({2, 9}));
    state["anim_loaded"] = random.between(0, port::animation_count - 1);
    state["anim_id"] = random.one_in(4) ? -1 : state["anim_loaded"];
    state["anim_frame"] = random.between(-1, 30);
    state["anim_frame_fixed"] = state["anim_frame"] * 0x10000;
    state["anim_accel"] = 0;
}

void aim_condition(Random& random, StateView state) {
    state["flags"] = (port::State{}.flags.word | 0x100) ^ (now_and_then(random, modelled_flags) & modelled_flags);
    state["health"] = random.one_in(4) ? random.between(0xFF, port::full_health) : port::full_health;
    state["hurt_counter"] = now_and_then(random, 16);
    state["squish_timer"] = now_and_then(random, 20);
    state["cap_timer"] = now_and_then(random, 70);
    state["wall_kick_timer"] = now_and_then(random, 5);
    state["double_jump_timer"] = random.between(0, 5);
    state["warp"] = 0;
    state.set_real("quicksand_depth", static_cast<float>(now_and_then(random, 80)));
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
    if (!is_long_jump(Action{wrap<u32>(state["action"])})) {
        state["long_jump_slow"] = 0;
    }
}

void place_on_floor(const World& world, Random& random, StateView state) {
    const auto& terrain = world.as<port::World>();
    if (const port::Surface* floor = any_surface(terrain, random, SurfaceKind::floor)) {
        port::Vec3 pos = as_position(vertex_on(*floor, random));
        if (const port::SurfaceHit hit = terrain.find_floor(pos); hit.surface != port::no_surface) {
            pos.y = hit.height;
        }
        move_to(state, pos);
    }
    state["face_yaw"] = random.between(-0x8000, 0x7FFF);
}

void aim_frame(const World& world, Random& random, StateView state) {
    place_on_floor(world, random, state);
    if (random.one_in(3)) {
        const SurfaceKind kind = random.pick({SurfaceKind::wall, SurfaceKind::wall, SurfaceKind::ceiling});
        if (const port::Surface* surface = any_surface(world.as<port::World>(), random, kind)) {
            move_beside(*surface, random, state);
        }
    }
    if (!world.as<port::World>().mesh().objects.empty() && random.one_in(12)) {
        move_to_edge_of_reach(world.as<port::World>(), random, state);
    }
    state.set_real("peak_height", state.real("y") + static_cast<float>(now_and_then(random, 4000)));
    for (const char* speed : {"forward_vel", "slide_vel_x", "slide_vel_z", "vel_x", "vel_z"}) {
        state.set_real(speed, random.one_in(16) ? any_quarter(random, -400, 400) : any_quarter(random, -20, 50));
    }
    state.set_real("vel_y", any_quarter(random, -75, 70));
    aim_start_action(random, state);
    aim_condition(random, state);
}

}  // namespace lockstep::games::sm64
