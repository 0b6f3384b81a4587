// Whole frames of Mario. The physics is the reference's, so all that it costs beyond that is the cost of being a port.
#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <type_traits>

#include <lockstep/port.h>

#include "lockstep/sm64/step.hpp"

namespace {

using namespace lockstep::sm64;
using Row = const std::int32_t*;

std::unique_ptr<World> level;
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
}

void each_row(lockstep_request* r, const char* name, const auto& visit) {
    const lockstep_array& array = *lockstep_world_array(r, name);
    for (std::size_t at = 0; at < array.count; at += array.shape[1]) {
        visit(array.values + at);
    }
}

std::int16_t word(std::int64_t value) {
    return static_cast<std::int16_t>(value);
}

void world(lockstep_request* r) {
    Mesh mesh{.terrain = static_cast<Terrain>(lockstep_world_array(r, "terrain")->values[0])};
    each_row(r, "vertices", [&](Row row) { mesh.vertices.push_back({word(row[0]), word(row[1]), word(row[2])}); });
    each_row(r, "triangles", [&](Row row) {
        const auto vertex = [&](int corner) { return static_cast<std::uint32_t>(row[corner]); };
        mesh.triangles.push_back(
            {{vertex(0), vertex(1), vertex(2)}, static_cast<SurfaceType>(row[3]), word(row[4]), row[5] != 0});
    });
    each_row(r, "water_boxes", [&](Row row) {
        mesh.water_boxes.push_back(
            {word(row[0]), word(row[1]), word(row[2]), word(row[3]), word(row[4]), word(row[5])});
    });
    std::size_t of_level = mesh.triangles.size();
    each_row(r, "objects", [&](Row row) {
        of_level = std::min(of_level, static_cast<std::size_t>(row[0]));
        const auto first = mesh.triangles.begin() + row[0];
        mesh.objects.push_back({"", {}, mesh.vertices, {first, first + row[1]}});
    });
    each_row(r, "object_reach", [&](Row row) {
        if (std::bit_cast<float>(row[3]) != any_distance) {
            lockstep_skip(r, "its objects are solid at any distance");
        }
    });
    mesh.triangles.resize(of_level);
    level = std::make_unique<World>(std::move(mesh));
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
                .camera_yaw = Angle(word(lockstep_get(r, "camera_yaw")))};
    input.buttons.set_if(lockstep_get(r, "a") != 0, Button::a);
    input.buttons.set_if(lockstep_get(r, "b") != 0, Button::b);
    input.buttons.set_if(lockstep_get(r, "z") != 0, Button::z);
    switch (step(mario, *level, input).exit) {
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
    static const lockstep_port port{.version = LOCKSTEP_PORT_VERSION, .world = world, .start = start, .step = frame};
    return std::strcmp(game, "sm64") == 0 ? &port : nullptr;
}
