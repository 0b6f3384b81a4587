#include "sm64/game.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr const port::State& any_mario = Description::state;

void add_vector(Description& core, const std::string& prefix, const std::string& about, const port::Vec3& vector) {
    core.field({.name = prefix + "x", .about = about}, vector.x);
    core.field({.name = prefix + "y", .about = about + "; up"}, vector.y);
    core.field({.name = prefix + "z", .about = about}, vector.z);
}

/// What only actors, platforms and the later families of actions use.
void add_hidden_fields(Description& core) {
    const auto hidden = [](const char* name, const char* about) {
        return Field{.name = name, .about = about, .role = Role::hidden, .added = true};
    };
    const auto object = [&](const char* name, const char* about) {
        Field field = hidden(name, about);
        field.range = Range{port::no_object, most_object_ids - 1};
        return field;
    };
    core.field(object("platform", "id of the object that he stood on as the last frame ended, or -1"),
               any_mario.platform);
    core.field(object("held_object", "id of the actor in his hands, or -1"), any_mario.held_object);
    core.field(object("ridden_object", "id of the shell under him, or -1"), any_mario.ridden_object);
    core.field(object("used_object", "id of the actor that he last grabbed, climbed or entered, or -1"),
               any_mario.used_object);
    core.field(hidden("invincible_timer", "frames left of invincibility; -1 once a warp has begun"),
               any_mario.invincible_timer);
    core.field(hidden("heal_counter", "frames that each give 64 health"), any_mario.heal_counter);
    core.field(hidden("drawn", "0 in a cannon, where his animation stands still"), any_mario.drawn);
    core.field(hidden("door_has_spoken", "the locked door that he touches has shown its text"),
               any_mario.door_has_spoken);
    core.field(hidden("just_teleported", "he has not left the teleporter that he came by"), any_mario.just_teleported);
    core.field(hidden("shoved", "an object has moved him since his update"), any_mario.shoved);
    core.field(hidden("unshoved_x", "where he was before that; otherwise 0"), any_mario.unshoved_pos.x);
    core.field(hidden("unshoved_y", "where he was before that; otherwise 0"), any_mario.unshoved_pos.y);
    core.field(hidden("unshoved_z", "where he was before that; otherwise 0"), any_mario.unshoved_pos.z);
    core.field(hidden("pitch_vel", "a flight's change of pitch a frame"), any_mario.pitch_vel);
    core.field(hidden("swim_strength", "ten times the speed above which strokes meet drag"), any_mario.swim_strength);
    core.field(hidden("bob_height", "of a swimmer's rise and fall at the surface"), any_mario.bob.height);
    core.field(hidden("bob_phase", "of that"), any_mario.bob.phase);
    core.field(hidden("bob_rate", "of that; 0 once it is over"), any_mario.bob.rate);
    core.field(hidden("blown_gravity", "while a gust blows him"), any_mario.blown_gravity);
    core.field(hidden("height_on_object", "above the foot of his pole, tornado or whirlpool; otherwise 0"),
               any_mario.height_on_object);
    core.field(hidden("spin_on_object", "a frame's turn about his pole or tornado; otherwise 0"),
               any_mario.spin_on_object);
    core.field(hidden("cannon_yaw", "of the cannon that he aims; otherwise 0"), any_mario.cannon_yaw);
    core.field(hidden("cannon_aim", "from that yaw"), any_mario.cannon_aim);
    core.field(hidden("burn_timer", "the fire goes out above 160; 0 unless he burns"), any_mario.burn_timer);
}

}  // namespace

void add_fields(Description& core) {
    add_vector(core, "", "position of the feet", any_mario.pos);
    add_vector(core, "vel_", "units a frame", any_mario.vel);
    core.field({.name = "forward_vel", .about = "units a frame, along the facing"}, any_mario.forward_vel);
    core.field({.name = "slide_vel_x", .about = "units a frame, of a slide"}, any_mario.slide_vel_x);
    core.field({.name = "slide_vel_z", .about = "units a frame, of a slide"}, any_mario.slide_vel_z);
    core.field({.name = "face_pitch", .about = "65536 to the turn"}, any_mario.face_pitch);
    core.field({.name = "face_yaw", .about = "65536 to the turn; 0 faces +z and 16384 faces +x"}, any_mario.face_yaw);
    core.field({.name = "face_roll", .about = "65536 to the turn"}, any_mario.face_roll);
    core.field({.name = "slide_yaw", .about = "direction of a slide"}, any_mario.slide_yaw);
    core.field({.name = "twirl_yaw", .about = "how far a twirl has turned"}, any_mario.twirl_yaw);
    core.field({.name = "yaw_vel", .about = "the turn a frame of a twirl, a swim or a flight"}, any_mario.yaw_vel);

    std::vector<NamedValue> names;
    for (const port::ActionInfo& known : port::known_actions()) {
        names.push_back({std::string(known.name), static_cast<Value>(known.action)});
    }
    core.field({.name = "action", .about = "the game's number, or in a start its name", .names = names},
               any_mario.action);
    core.field({.name = "prev_action", .about = "the action before", .names = names}, any_mario.prev_action);
    core.field({.name = "action_state", .about = "0 on entering an action"}, any_mario.action_state);
    core.field({.name = "action_timer", .about = "0 on entering an action"}, any_mario.action_timer);
    core.field({.name = "action_arg", .about = "given on entering an action"}, any_mario.action_arg);
    core.field({.name = "flags",
                .about = "caps: 1 normal, 2 vanish, 4 metal, 8 wing, 0x10 on his head; 0x100 releasing A may cut a "
                         "jump; 0x100000 punching, 0x200000 kicking, 0x400000 tripping",
                .modelled_bits = modelled_flags},
               any_mario.flags);

    const auto surface = [](const char* name) {
        return Field{.name = name,
                     .about = "index into the world's triangles, or -1",
                     .range = Range{port::no_surface, port::World::max_triangles - 1}};
    };
    core.field(surface("floor"), any_mario.floor);
    core.field(surface("ceil"), any_mario.ceil);
    core.field(surface("wall"), any_mario.wall);
    core.field({.name = "floor_height", .about = "-11000 with no floor"}, any_mario.floor_height);
    core.field({.name = "ceil_height", .about = "20000 with no ceiling"}, any_mario.ceil_height);
    core.field({.name = "floor_yaw", .about = "downhill"}, any_mario.floor_yaw);
    core.field({.name = "water_level", .about = "-11000 outside water boxes"}, any_mario.water_level);
    core.field({.name = "peak_height", .about = "where the fall began; y by default"}, any_mario.peak_height);
    core.field({.name = "quicksand_depth", .about = "units"}, any_mario.quicksand_depth);

    core.field({.name = "wall_kick_timer", .about = "frames left for a late wall kick"}, any_mario.wall_kick_timer);
    core.field({.name = "double_jump_timer", .about = "frames left to chain a jump"}, any_mario.double_jump_timer);
    core.field({.name = "squish_timer", .about = "frames left squished; 255 never runs out"}, any_mario.squish_timer);
    core.field({.name = "cap_timer", .about = "frames left of a special cap; 0 never runs out"}, any_mario.cap_timer);
    core.field({.name = "health", .about = "256 a wedge; dead below 256"}, any_mario.health);
    core.field({.name = "hurt_counter", .about = "frames that each take 64 health"}, any_mario.hurt_counter);

    constexpr Value last = port::animation_count - 1;
    add_vector(core, "gfx_", "drawn position, where a frame with no floor puts him; his position by default",
               any_mario.gfx_pos);
    core.field({.name = "anim_id", .about = "-1 forces a restart", .range = Range{-1, last}}, any_mario.animation.id);
    core.field(
        {.name = "anim_loaded", .about = "the animation last set, whose length applies", .range = Range{0, last}},
        any_mario.animation.loaded);
    core.field({.name = "anim_frame", .about = "frame of the animation"}, any_mario.animation.frame);
    core.field({.name = "anim_frame_fixed", .about = "the same in 16.16"}, any_mario.animation.frame_fixed);
    core.field({.name = "anim_accel", .about = "frames a frame in 16.16; 0 means one"}, any_mario.animation.rate);
    core.field({.name = "long_jump_slow", .about = "picks the animations of a long jump and its landing; otherwise 0"},
               any_mario.long_jump_slow);

    core.field({.name = "intended_mag", .about = "the stick's tilt, 0 to 32"}, any_mario.intended_mag);
    core.field({.name = "intended_yaw", .about = "the stick's direction in the world"}, any_mario.intended_yaw);
    core.field({.name = "held", .about = "buttons: A 32768, B 16384, Z 8192", .modelled_bits = modelled_buttons},
               any_mario.held);
    core.field({.name = "global_timer", .about = "frames; horizontal wind uses it modulo 4"}, any_mario.global_timer);
    core.field({.name = "warp",
                .about = "the warp that has been triggered: 0 none, 1 looking up in the castle, 18 death, 19 death "
                         "barrier or warp floor",
                .range = Range{0, static_cast<Value>(port::Warp::floor)}},
               any_mario.warp);
    add_hidden_fields(core);
}

Fields pad_axes() {
    Fields axes;
    axes.add(
        {.name = "stick", .about = "the pad's raw x and y; right and up are positive", .type = Type::i8, .count = 2});
    axes.add({.name = "camera_yaw", .about = "added to the stick's angle", .type = Type::i16, .angle = true});
    return axes;
}

}  // namespace lockstep::games::sm64
