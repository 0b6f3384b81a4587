// All of Mario, in any scene. The physics is the reference's, so all that it costs beyond that is the cost of being a
// port.
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <optional>
#include <type_traits>

#include <lockstep/port.h>

#include "lockstep/sm64/step.hpp"

namespace {

using namespace lockstep::sm64;

std::unique_ptr<World> level;
std::optional<Scene> around;
State mario;

void each_field(const auto& visit) {
    visit("x", mario.pos.x);
    visit("y", mario.pos.y);
    visit("z", mario.pos.z);
    visit("vel_x", mario.vel.x);
    visit("vel_y", mario.vel.y);
    visit("vel_z", mario.vel.z);
    visit("forward_vel", mario.forward_vel);
    visit("slide_vel_x", mario.slide_vel_x);
    visit("slide_vel_z", mario.slide_vel_z);
    visit("face_pitch", mario.face_pitch.units);
    visit("face_yaw", mario.face_yaw.units);
    visit("face_roll", mario.face_roll.units);
    visit("slide_yaw", mario.slide_yaw.units);
    visit("twirl_yaw", mario.twirl_yaw.units);
    visit("yaw_vel", mario.yaw_vel.units);
    visit("action", mario.action);
    visit("prev_action", mario.prev_action);
    visit("action_state", mario.action_state);
    visit("action_timer", mario.action_timer);
    visit("action_arg", mario.action_arg);
    visit("flags", mario.flags.word);
    visit("floor", mario.floor);
    visit("ceil", mario.ceil);
    visit("wall", mario.wall);
    visit("floor_height", mario.floor_height);
    visit("ceil_height", mario.ceil_height);
    visit("floor_yaw", mario.floor_yaw.units);
    visit("water_level", mario.water_level);
    visit("peak_height", mario.peak_height);
    visit("quicksand_depth", mario.quicksand_depth);
    visit("wall_kick_timer", mario.wall_kick_timer);
    visit("double_jump_timer", mario.double_jump_timer);
    visit("squish_timer", mario.squish_timer);
    visit("cap_timer", mario.cap_timer);
    visit("health", mario.health);
    visit("hurt_counter", mario.hurt_counter);
    visit("gfx_x", mario.gfx_pos.x);
    visit("gfx_y", mario.gfx_pos.y);
    visit("gfx_z", mario.gfx_pos.z);
    visit("anim_id", mario.animation.id);
    visit("anim_loaded", mario.animation.loaded);
    visit("anim_frame", mario.animation.frame);
    visit("anim_frame_fixed", mario.animation.frame_fixed);
    visit("anim_accel", mario.animation.rate);
    visit("long_jump_slow", mario.long_jump_slow);
    visit("intended_mag", mario.intended_mag);
    visit("intended_yaw", mario.intended_yaw.units);
    visit("held", mario.held.word);
    visit("global_timer", mario.global_timer);
    visit("warp", mario.warp);
    visit("platform", mario.platform);
    visit("held_object", mario.held_object);
    visit("ridden_object", mario.ridden_object);
    visit("used_object", mario.used_object);
    visit("invincible_timer", mario.invincible_timer);
    visit("heal_counter", mario.heal_counter);
    visit("drawn", mario.drawn);
    visit("door_has_spoken", mario.door_has_spoken);
    visit("just_teleported", mario.just_teleported);
    visit("shoved", mario.shoved);
    visit("unshoved_x", mario.unshoved_pos.x);
    visit("unshoved_y", mario.unshoved_pos.y);
    visit("unshoved_z", mario.unshoved_pos.z);
    visit("pitch_vel", mario.pitch_vel.units);
    visit("swim_strength", mario.swim_strength);
    visit("bob_height", mario.bob.height);
    visit("bob_phase", mario.bob.phase.units);
    visit("bob_rate", mario.bob.rate.units);
    visit("blown_gravity", mario.blown_gravity);
    visit("height_on_object", mario.height_on_object);
    visit("spin_on_object", mario.spin_on_object);
    visit("cannon_yaw", mario.cannon_yaw.units);
    visit("cannon_aim", mario.cannon_aim);
    visit("burn_timer", mario.burn_timer);
}

/// Takes the values of an array in turn.
class Values {
public:
    Values(lockstep_request* r, const char* name) : array_(*lockstep_world_array(r, name)) {}

    bool more() const { return at_ < array_.count; }

    template <class T = std::int16_t>
    T next() {
        return static_cast<T>(array_.values[at_++]);
    }
    Float real() { return std::bit_cast<Float>(next<std::int32_t>()); }
    Angle angle() { return Angle(next()); }
    Vertex vertex() { return {next(), next(), next()}; }
    Vec3 vector() { return {real(), real(), real()}; }
    Hitbox hitbox() { return {real(), real(), real(), real(), real()}; }

private:
    const lockstep_array& array_;
    std::size_t at_ = 0;
};

std::vector<Object> objects_of(lockstep_request* r) {
    Values ids(r, "object_ids");
    Values reach(r, "object_reach");
    Values poses(r, "object_poses");
    Values models(r, "object_models");
    Values placed(r, "object_triangles");
    std::vector<Object> objects;
    for (Values places(r, "objects"); places.more();) {
        Object& object = objects.emplace_back();
        object.id = ids.next();
        object.pose = {poses.vector(), poses.angle(), poses.angle(), poses.angle(), poses.vector()};
        reach.vector();
        object.collision_distance = reach.real();
        places.next();
        for (auto first = 0U, end = 3 * places.next<std::uint32_t>(); first < end; first += 3) {
            for (int corner = 0; corner < 3; ++corner) {
                object.vertices.push_back(models.vertex());
                placed.vertex();
            }
            object.triangles.push_back({{first, first + 1, first + 2}, placed.next<SurfaceType>(), placed.next()});
        }
    }
    return objects;
}

std::vector<Actor> actors_of(lockstep_request* r) {
    Values hitboxes(r, "hitboxes");
    Values contacts(r, "contact_hitboxes");
    std::vector<Actor> actors;
    for (Values in(r, "actors"); in.more();) {
        actors.push_back({.id = in.next(),
                          .interaction = in.next<Interaction>(),
                          .subtypes = {in.next<std::uint32_t>()},
                          .breed = in.next<Breed>(),
                          .position = in.vector(),
                          .pitch = in.angle(),
                          .yaw = in.angle(),
                          .forward_vel = in.real(),
                          .hitbox = hitboxes.hitbox(),
                          .at_contact = PlacedHitbox{contacts.vector(), contacts.hitbox()},
                          .tangible = in.next<bool>(),
                          .spent = in.next<bool>(),
                          .value = in.next<std::int32_t>(),
                          .lock = in.next<Lock>(),
                          .ready = in.next<bool>(),
                          .released_at = in.next<std::uint32_t>()});
    }
    return actors;
}

Environment environment_of(lockstep_request* r) {
    Environment all{.actors = actors_of(r)};
    for (Values in(r, "platforms"); in.more();) {
        all.platforms.push_back({in.next(),
                                 {in.vector(), in.angle(), in.angle(), in.angle()},
                                 {in.vector(), in.angle(), in.angle(), in.angle()}});
    }
    for (Values in(r, "pushes"); in.more();) {
        all.pushes.push_back({in.vector(), in.real(), in.real(), in.next<Push::When>()});
    }
    for (Values in(r, "whirlpools"); in.more();) {
        all.whirlpools.push_back({in.vertex(), in.next()});
    }
    for (Values in(r, "instant_warps"); in.more();) {
        all.instant_warps.push_back({in.next<SurfaceType>(), in.vertex(), in.next<bool>()});
    }
    for (Values in(r, "paintings"); in.more();) {
        all.paintings.push_back(in.next<SurfaceType>());
    }
    Values in(r, "environment");
    all.wide_whirlpools = in.next<bool>();
    all.signals.word = in.next<std::uint32_t>();
    all.look = {in.next<bool>(), in.angle(), in.angle()};
    all.progress = {in.next(), in.next<bool>()};
    return all;
}

void scene(lockstep_request* r) {
    std::vector<WaterBox> boxes;
    for (Values in(r, "water_boxes"); in.more();) {
        boxes.push_back({in.next(), in.next(), in.next(), in.next(), in.next(), in.next()});
    }
    around = Scene(*level, objects_of(r)).with_water(std::move(boxes)).with_environment(environment_of(r));
}

void world(lockstep_request* r) {
    Values variant(r, "variant");
    Mesh mesh{.terrain = Values(r, "terrain").next<Terrain>(),
              .variant = {variant.next<Release>(), variant.next<Rounding>()}};
    for (Values in(r, "vertices"); in.more();) {
        mesh.vertices.push_back(in.vertex());
    }
    for (Values in(r, "triangles"); in.more();) {
        const std::array corners{in.next<std::uint32_t>(), in.next<std::uint32_t>(), in.next<std::uint32_t>()};
        mesh.triangles.push_back({corners, in.next<SurfaceType>(), in.next(), in.next<bool>()});
    }
    mesh.triangles.resize(mesh.triangles.size() - lockstep_world_array(r, "object_triangles")->shape[0]);
    level = std::make_unique<World>(std::move(mesh));
    scene(r);  // A world also has the arrays of the scene that play begins in.
}

void start(lockstep_request* r) {
    mario = {};
    each_field([r]<class T>(const char* name, T& field) {
        if constexpr (std::is_same_v<T, Float>) {
            field = std::bit_cast<Float>(lockstep_get_float(r, name));
        } else {
            field = static_cast<T>(lockstep_get(r, name));
        }
    });
}

void frame(lockstep_request* r) {
    Input input{.stick_x = static_cast<std::int8_t>(lockstep_get_at(r, "stick", 0)),
                .stick_y = static_cast<std::int8_t>(lockstep_get_at(r, "stick", 1)),
                .camera_yaw = Angle(static_cast<std::int16_t>(lockstep_get(r, "camera_yaw")))};
    input.buttons.set_if(lockstep_get(r, "a") != 0, Button::a);
    input.buttons.set_if(lockstep_get(r, "b") != 0, Button::b);
    input.buttons.set_if(lockstep_get(r, "z") != 0, Button::z);
    switch (step(mario, *level, *around, input).exit) {
        case Exit::trap: lockstep_exit(r, "trap"); break;
        case Exit::endless_loop: lockstep_exit(r, "budget"); break;
        case Exit::out_of_scope: lockstep_exit(r, "out_of_scope"); break;
        default: lockstep_exit(r, mario.warp == Warp::none ? "return" : "warp");
    }
    each_field([r]<class T>(const char* name, const T& field) {
        if constexpr (std::is_same_v<T, Float>) {
            lockstep_set_float(r, name, field.value());
        } else {
            lockstep_set(r, name, static_cast<std::int64_t>(field));
        }
    });
}

}  // namespace

const lockstep_port* lockstep_hello(lockstep_request* /*r*/, const char* game) {
    static constexpr std::array<const char*, 2> all{"all", nullptr};
    static const lockstep_port port{.version = LOCKSTEP_PORT_VERSION,
                                    .world = world,
                                    .start = start,
                                    .step = frame,
                                    .scene = scene,
                                    .groups = all.data(),
                                    .kinds = all.data()};
    return std::strcmp(game, "sm64") == 0 ? &port : nullptr;
}
