// Makes up starts for generated play: any action, with what it needs, where something is about to happen.
#include <algorithm>
#include <array>

#include "sm64/game.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::Action;
using port::SurfaceKind;

/// Null if a few tries find none.
const port::Surface* any_surface(const port::World& world, Random& random, SurfaceKind kind,
                                 std::optional<port::SurfaceType> type = std::nullopt) {
    for (int tries = 0; tries < 64 && !world.surfaces().empty(); ++tries) {
        if (const port::Surface& surface = random.pick(world.surfaces());
            surface.kind == kind && type.value_or(surface.type) == surface.type) {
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
    for (const std::string prefix : {"", "gfx_"}) {
        state.set_real(prefix + "x", pos.x.value());
        state.set_real(prefix + "y", pos.y.value());
        state.set_real(prefix + "z", pos.z.value());
    }
    state["peak_height"] = state["y"];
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

/// Mostly 0.
Value now_and_then(Random& random, Value most) {
    return random.one_in(5) ? random.between<Value>(0, most) : 0;
}

float any_quarter(Random& random, int low, int high) {
    return static_cast<float>(random.between(i64{low} * 4, i64{high} * 4)) / 4;
}

port::Vec3 position_in(StateView state) {
    return {state.real("x"), state.real("y"), state.real("z")};
}

/// At the surface, on the bed or between them. Returns whether a few tries found water.
bool move_into_water(const port::World& world, Random& random, StateView state) {
    for (int tries = 0; tries < 24 && !world.water_boxes().empty(); ++tries) {
        port::Vec3 pos = point_on_floor(world, random).value_or(port::Vec3());
        const float bed = pos.y.value();
        const float surface = static_cast<float>(world.find_water_level(pos.x, pos.z)) - 80;
        if (surface > bed && surface < bed + 5000) {
            pos.y = random.pick({bed, surface, surface - random.real(0, 70), random.real(bed, surface)});
            move_to(state, pos);
            return true;
        }
    }
    return false;
}

/// About where the two hitboxes meet, and often face to face.
void move_to_actor(const port::Actor& actor, Random& random, StateView state) {
    const port::Angle outward = random.one_in(2) ? actor.yaw + port::Angle(random.between(-0x4800, 0x4800))
                                                 : port::Angle(random.between(0, 0xFFFF));
    const port::Float distance = random.one_in(12) ? 0 : random.real(0, actor.hitbox.radius.value() + 45);
    port::Vec3 pos = actor.position;
    pos.x += distance * sine(outward);
    pos.y += random.one_in(2) ? 0 : random.real(-170, actor.hitbox.height.value() + 10);
    pos.z += distance * cosine(outward);
    move_to(state, pos);
    if (!random.one_in(3)) {
        state["face_yaw"] = (outward + port::half_turn + port::Angle(random.between(-0x3000, 0x3000))).units;
    }
}

/// Some actions have most to do at one type of surface.
void move_to_its_surface(const port::World& world, const port::ActionInfo& known, Random& random, StateView state) {
    using enum port::SurfaceType;
    const port::Surface* surface = nullptr;
    if (known.family == port::Family::ceilings) {
        surface = any_surface(world, random, SurfaceKind::ceiling, hangable);
    } else if (known.action == Action::first_person) {
        surface = any_surface(world, random, SurfaceKind::floor, look_up_warp);
    } else if (known.action == Action::squished && random.one_in(2)) {
        surface = any_surface(world, random, SurfaceKind::ceiling);
    } else if (random.one_in(10)) {
        surface = any_surface(world, random, SurfaceKind::wall, lava);
    }
    if (surface != nullptr && surface->kind == SurfaceKind::floor) {
        move_to(state, as_position(vertex_on(*surface, random)));
    } else if (surface != nullptr) {
        move_beside(*surface, random, state);
    }
}

/// What an action needs of the scene.
struct Needs {
    port::Interaction actor = port::Interaction::none;
    std::optional<port::Breed> breed;
    std::string_view field = "used_object";  ///< Which takes the actor's id.
    bool water = false;
};

Needs needs_of(const port::ActionInfo& known) {
    using port::Breed;
    using port::Family;
    using enum port::Interaction;
    const bool water =
        known.family == Family::swimming || known.family == Family::water_perils || known.family == Family::metal_water;
    const Needs holding{grabbable, std::nullopt, "held_object", water};
    switch (known.action) {
        case Action::in_cannon: return {cannon_base};
        case Action::tornado_twirling: return {tornado};
        case Action::caught_in_whirlpool: return {.actor = whirlpool, .water = true};
        case Action::riding_hoot: return {hoot};
        case Action::grabbed:
        case Action::picking_up:
        case Action::dive_picking_up: return {grabbable};
        case Action::picking_up_bowser: return {grabbable, Breed::bowser};
        case Action::water_shell_swimming: return {grabbable, Breed::water_shell, "held_object", true};
        case Action::crazy_box_bounce: return {grabbable, Breed::crazy_box, "held_object"};
        case Action::water_throw: return holding;
        case Action::top_of_pole_jump: return {};
        default: break;
    }
    switch (known.family) {
        case Family::poles: return {pole};
        case Family::shell: return {koopa_shell, std::nullopt, "ridden_object"};
        case Family::bowser: return {grabbable, Breed::bowser, "held_object"};
        case Family::lifting: return holding;
        default: return known.name.starts_with("hold_") ? holding : Needs{.water = water};
    }
}

/// Null if there is none.
const port::Actor* any_actor(const port::World& world, Random& random, const Needs& needs) {
    std::vector<const port::Actor*> fit;
    for (const port::Actor& actor : world.environment().actors) {
        if (actor.interaction == needs.actor && needs.breed.value_or(actor.breed) == actor.breed) {
            fit.push_back(&actor);
        }
    }
    return fit.empty() ? nullptr : random.pick(fit);
}

const port::ActionInfo& any_modelled_action(Random& random) {
    while (true) {
        if (const port::ActionInfo& known = random.pick(port::known_actions()); known.modelled) {
            return known;
        }
    }
}

const port::ActionInfo& any_likely_action(Random& random) {
    // The commonest actions have the most branches, and meet actors in the most ways.
    constexpr std::array common{Action::walking,       Action::idle,         Action::punching,    Action::move_punching,
                                Action::jump,          Action::dive,         Action::jump_kick,   Action::ground_pound,
                                Action::freefall,      Action::dive_slide,   Action::water_punch, Action::flying,
                                Action::squished,      Action::hold_walking, Action::hang_moving, Action::first_person,
                                Action::holding_bowser};
    return random.one_in(5) ? *std::ranges::find(port::known_actions(), random.pick(common), &port::ActionInfo::action)
                            : any_modelled_action(random);
}

const port::Actor& any_actor_to_meet(const port::World& world, Random& random) {
    const port::Actor* prey = any_actor(world, random, {port::Interaction::grabbable});
    return prey != nullptr && random.one_in(5) ? *prey : random.pick(world.environment().actors);
}

/// Gives him an action that this world has the means for, and puts him where it can go on.
void aim_action(const port::World& world, Random& random, StateView state) {
    const auto& actors = world.environment().actors;
    state["held_object"] = state["ridden_object"] = port::no_object;
    state["used_object"] = actors.empty() ? port::no_object : random.pick(actors).id;
    while (true) {
        const port::ActionInfo& known = any_likely_action(random);
        const Needs needs = needs_of(known);
        const port::Actor* actor = needs.actor == port::Interaction::none ? nullptr : any_actor(world, random, needs);
        if ((actor == nullptr && needs.actor != port::Interaction::none) ||
            (needs.water && !move_into_water(world, random, state))) {
            continue;
        }
        state["action"] = static_cast<Value>(known.action);
        if (actor != nullptr) {
            state[needs.field] = actor->id;
            const float top = actor->hitbox.height.value();
            state.set_real("height_on_object", random.pick({top - 100, random.real(-110, 20), random.real(0, top)}));
        } else if (const port::Actor* load = any_actor(world, random, {port::Interaction::grabbable});
                   load != nullptr && random.one_in(12)) {
            state["held_object"] = load->id;
        }
        if (actor != nullptr && needs.field == "used_object" && !needs.water) {
            move_to_actor(*actor, random, state);
        } else if (!actors.empty() && random.one_in(needs.water ? 8 : 3)) {
            move_to_actor(any_actor_to_meet(world, random), random, state);
        } else if (!needs.water) {
            move_to_its_surface(world, known, random, state);
        }
        return;
    }
}

void aim_phase(Random& random, StateView state) {
    state["prev_action"] = static_cast<Value>(any_modelled_action(random).action);
    state["action_state"] = random.one_in(2) ? 0 : random.between(0, random.pick({1, 2, 4}));
    const int time_limit = random.pick({10, 17, 20, 30, 46, 48, 121, 240});
    state["action_timer"] = random.one_in(2)   ? 0
                            : random.one_in(4) ? time_limit - random.between(0, 2)
                                               : random.between(0, random.pick({3, 7, 16, 32}));
    state["action_arg"] = random.one_in(2) ? 0 : random.between(0, random.pick({1, 2, 2, 2, 9, 9, 400}));
    state["global_timer"] = random.between(0, 150);
    state["drawn"] = Action{wrap<u32>(state["action"])} == Action::in_cannon && state["action_state"] != 0 ? 0 : 1;
    state["long_jump_slow"] = random.between(0, 1);
    state["spin_on_object"] = random.between(0, 0x1100);
    state["cannon_yaw"] = random.between(-0x8000, 0x7FFF);
    state["cannon_aim"] = random.pick({-0x4000, 0x4000, random.between(-0x4000, 0x4000)});
    state["burn_timer"] = random.between(0, 170);
    state["swim_strength"] = random.between<Value>(16, 28) * 10;
    state["bob_rate"] = random.pick({0, 0x800});
    state["bob_phase"] = random.between<Value>(0, 15) * 0x800;
    state.set_real("bob_height", random.real(0, 80));
    state.set_real("blown_gravity", random.real(0.4F, 4));
}

/// Half the time, it is the animation that the reference plays in this action, and often near its end.
void aim_animation(const port::World& world, Random& random, StateView state) {
    Value id = random.between(0, port::animation_count - 1);
    Value frame = random.between(-1, 30);
    if (random.one_in(2)) {
        port::State trial = port::standing_at(position_in(state));
        trial.action = Action{wrap<u32>(state["action"])};
        trial.action_state = wrap<u16>(state["action_state"]);
        trial.action_arg = wrap<u32>(state["action_arg"]);
        trial.forward_vel = state.real("forward_vel");
        trial.held_object = wrap<i16>(state["held_object"]);
        trial.used_object = wrap<i16>(state["used_object"]);
        trial.height_on_object = 50;
        port::step(trial, world, world.scene(), {});
        id = trial.animation.loaded;
        // Past its end, an animation that does not loop goes to its last frame.
        port::State held_still = port::standing_at({0, 0, 30'000});
        held_still.animation = {.loaded = wrap<i16>(id), .frame = 30'000};
        port::step(held_still, world, world.scene(), {});
        const int last = held_still.animation.frame != 0 ? held_still.animation.frame : random.pick({20, 50, 100});
        frame = random.one_in(2) ? last - random.between(0, 2) : random.between(-1, last);
    }
    state["anim_loaded"] = id;
    state["anim_id"] = random.one_in(8) ? -1 : id;
    state["anim_frame"] = frame;
    state["anim_frame_fixed"] = frame * 0x10000;
    state["anim_accel"] = 0;
}

void aim_motion(Random& random, StateView state) {
    state.set_real("peak_height", state.real("y") + static_cast<float>(now_and_then(random, 4000)));
    const int fastest = random.pick({0, 10, 50, 50, 50, 50, 100});
    for (const char* speed : {"forward_vel", "slide_vel_x", "slide_vel_z", "vel_x", "vel_z"}) {
        state.set_real(
            speed, random.one_in(16) ? any_quarter(random, -400, 400) : any_quarter(random, -fastest * 2 / 5, fastest));
    }
    state.set_real("vel_y", any_quarter(random, -75, 70));
    const auto turn = [&](int most) { return random.one_in(2) ? 0 : random.between(-most, most); };
    state["face_pitch"] = random.one_in(8) ? random.pick({-0x3F00, -0x2AAA, 0x2AAA, 0x38E3, 0x3F00}) : turn(0x4000);
    state["twirl_yaw"] = turn(0x7FFF);
    state["face_roll"] = turn(0x1000);
    state["pitch_vel"] = turn(0x400);
    state["yaw_vel"] = turn(random.pick({0x100, 0x400, 0x1100, 0x3100}));
}

void aim_condition(Random& random, StateView state) {
    state["flags"] = (port::State{}.flags.word | 0x100) ^ (now_and_then(random, modelled_flags) & modelled_flags);
    const std::optional<port::Family> family = port::family_of(Action{wrap<u32>(state["action"])});
    if (!random.one_in(6)) {
        using enum port::Flag;
        state["flags"] |= static_cast<Value>(family == port::Family::metal_water ? metal_cap
                                             : family == port::Family::flying    ? wing_cap
                                             : family == port::Family::attacks
                                                 ? random.pick({normal_cap, punching, kicking, tripping})
                                                 : normal_cap);
    }
    state["health"] = random.one_in(4) ? random.pick({0xFF, 0x100, random.between(0xFF, port::full_health),
                                                      random.between(0xFF, port::full_health)})
                                       : port::full_health;
    state["hurt_counter"] = now_and_then(random, 16);
    state["heal_counter"] = now_and_then(random, 8);
    state["invincible_timer"] = now_and_then(random, 30);
    state["squish_timer"] = now_and_then(random, 20);
    state["cap_timer"] = now_and_then(random, 70);
    state["wall_kick_timer"] = now_and_then(random, 5);
    state["double_jump_timer"] = random.between(0, 5);
    state["door_has_spoken"] = random.between(0, 1);
    state["just_teleported"] = random.between(0, 1);
    state["warp"] = 0;
    state.set_real("quicksand_depth", static_cast<float>(now_and_then(random, 80)));
}

/// What the last frame would have left: his floor, his platform, and now and then a shove.
void aim_footing(const port::World& world, Random& random, StateView state) {
    const port::Vec3 pos = position_in(state);
    const port::SurfaceId floor = world.find_floor(pos).surface;
    state["floor"] = floor;
    state["ceil"] = world.find_ceil(pos).surface;
    state["platform"] = random.one_in(12) ? random.between(-1, 4) : world.owner_of(floor);
    state["shoved"] = random.one_in(12) ? 1 : 0;
    state.set_real("unshoved_x", pos.x.value() + random.real(-60, 60));
    state["unshoved_y"] = state["y"];
    state.set_real("unshoved_z", pos.z.value() + random.real(-60, 60));
}

}  // namespace

std::optional<port::Vec3> point_on_floor(const port::World& world, Random& random) {
    const port::Surface* floor = any_surface(world, random, SurfaceKind::floor);
    if (floor == nullptr) {
        return std::nullopt;
    }
    port::Vec3 pos = as_position(vertex_on(*floor, random));
    if (const port::SurfaceHit hit = world.find_floor(pos); hit.surface != port::no_surface) {
        pos.y = hit.height;
    }
    return pos;
}

void place_on_floor(const World& world, Random& random, StateView state) {
    if (const auto pos = point_on_floor(world.as<port::World>(), random)) {
        move_to(state, *pos);
    }
    state["face_yaw"] = random.between(-0x8000, 0x7FFF);
}

void aim_frame(const World& world, Random& random, StateView state) {
    const auto& terrain = world.as<port::World>();
    place_on_floor(world, random, state);
    if (random.one_in(3)) {
        const SurfaceKind kind = random.pick({SurfaceKind::wall, SurfaceKind::wall, SurfaceKind::ceiling});
        if (const port::Surface* surface = any_surface(terrain, random, kind)) {
            move_beside(*surface, random, state);
        }
    }
    if (!terrain.mesh().objects.empty() && random.one_in(12)) {
        move_to_edge_of_reach(terrain, random, state);
    }
    aim_action(terrain, random, state);
    aim_motion(random, state);
    aim_phase(random, state);
    aim_condition(random, state);
    try {
        aim_animation(terrain, random, state);
        aim_footing(terrain, random, state);
    } catch (const port::Halt&) {
        // A world with no floor leaves him wherever he was, even where a query would crash. So will his frame.
    }
}

}  // namespace lockstep::games::sm64
