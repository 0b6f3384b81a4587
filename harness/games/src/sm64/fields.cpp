#include "fields.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::AnimationState;
using port::State;
using port::Vec3;

/// A member of a member.
template <class Outer, class Inner>
auto within(Outer State::*outer, Inner Outer::*inner) {
    return [=](auto& state) -> auto& {
        return state.*outer.*inner;
    };
}

void add_vector(Description& core, const std::string& prefix, const std::string& about, Vec3 State::*vector) {
    core.field({.name = prefix + "x", .about = about}, within(vector, &Vec3::x));
    core.field({.name = prefix + "y", .about = about + "; up"}, within(vector, &Vec3::y));
    core.field({.name = prefix + "z", .about = about}, within(vector, &Vec3::z));
}

void add_motion(Description& core) {
    add_vector(core, "", "position of the feet", &State::pos);
    add_vector(core, "vel_", "units a frame", &State::vel);
    core.field({.name = "forward_vel", .about = "units a frame, along the facing"}, &State::forward_vel);
    core.field({.name = "slide_vel_x", .about = "units a frame, of a slide"}, &State::slide_vel_x);
    core.field({.name = "slide_vel_z", .about = "units a frame, of a slide"}, &State::slide_vel_z);
    core.field({.name = "face_pitch", .about = "65536 to the turn"}, &State::face_pitch);
    core.field({.name = "face_yaw", .about = "65536 to the turn; 0 faces +z and 16384 faces +x"}, &State::face_yaw);
    core.field({.name = "face_roll", .about = "65536 to the turn"}, &State::face_roll);
    core.field({.name = "slide_yaw", .about = "direction of a slide"}, &State::slide_yaw);
    core.field({.name = "twirl_yaw", .about = "how far a twirl has turned"}, &State::twirl_yaw);
    core.field({.name = "yaw_vel", .about = "a twirl's turn a frame"}, &State::yaw_vel);
}

void add_action(Description& core) {
    std::vector<NamedValue> names;
    for (const port::ActionInfo& known : port::known_actions()) {
        names.push_back({std::string(known.name), static_cast<Value>(known.action)});
    }
    core.field({.name = "action",
                .about = "the game's number, or in a start its name",
                .initial = static_cast<Value>(State{}.action),
                .names = names},
               &State::action);
    core.field({.name = "prev_action", .about = "the action before", .names = names}, &State::prev_action);
    core.field({.name = "action_state", .about = "0 on entering an action"}, &State::action_state);
    core.field({.name = "action_timer", .about = "0 on entering an action"}, &State::action_timer);
    core.field({.name = "action_arg", .about = "given on entering an action"}, &State::action_arg);
    core.field({.name = "flags",
                .about = "caps: 1 normal, 2 vanish, 4 metal, 8 wing, 0x10 on his head; 0x100 releasing A may cut a "
                         "jump; 0x100000 punching, 0x200000 kicking, 0x400000 tripping",
                .initial = State{}.flags.word,
                .modelled_bits = modelled_flags},
               &State::flags);
}

void add_surroundings(Description& core) {
    const auto surface = [](const char* name) {
        return Field{.name = name,
                     .about = "index into the world's triangles, or -1",
                     .range = Range{port::no_surface, port::World::max_triangles - 1},
                     .initial = port::no_surface};
    };
    core.field(surface("floor"), &State::floor);
    core.field(surface("ceil"), &State::ceil);
    core.field(surface("wall"), &State::wall);
    core.field({.name = "floor_height", .about = "-11000 with no floor"}, &State::floor_height);
    core.field({.name = "ceil_height", .about = "20000 with no ceiling"}, &State::ceil_height);
    core.field({.name = "floor_yaw", .about = "downhill"}, &State::floor_yaw);
    core.field({.name = "water_level", .about = "-11000 outside water boxes"}, &State::water_level);
    core.field({.name = "peak_height", .about = "where the fall began; y by default"}, &State::peak_height);
    core.field({.name = "quicksand_depth", .about = "units"}, &State::quicksand_depth);
}

void add_condition(Description& core) {
    core.field({.name = "wall_kick_timer", .about = "frames left for a late wall kick"}, &State::wall_kick_timer);
    core.field({.name = "double_jump_timer", .about = "frames left to chain a jump"}, &State::double_jump_timer);
    core.field({.name = "squish_timer", .about = "frames left squished; 255 never runs out"}, &State::squish_timer);
    core.field({.name = "cap_timer", .about = "frames left of a special cap; 0 never runs out"}, &State::cap_timer);
    core.field({.name = "health", .about = "256 a wedge; dead below 256", .initial = port::full_health},
               &State::health);
    core.field({.name = "hurt_counter", .about = "frames that each take 64 health"}, &State::hurt_counter);
}

void add_drawing(Description& core) {
    const auto animation = [](auto member) { return within(&State::animation, member); };
    constexpr AnimationState at_start;
    constexpr Value last = port::animation_count - 1;
    add_vector(core, "gfx_", "drawn position, where a frame with no floor puts him; his position by default",
               &State::gfx_pos);
    core.field({.name = "anim_id", .about = "-1 forces a restart", .range = Range{-1, last}, .initial = at_start.id},
               animation(&AnimationState::id));
    core.field({.name = "anim_loaded",
                .about = "the animation last set, whose length applies",
                .range = Range{0, last},
                .initial = at_start.loaded},
               animation(&AnimationState::loaded));
    core.field({.name = "anim_frame", .about = "frame of the animation"}, animation(&AnimationState::frame));
    core.field({.name = "anim_frame_fixed", .about = "the same in 16.16"}, animation(&AnimationState::frame_fixed));
    core.field({.name = "anim_accel", .about = "frames a frame in 16.16; 0 means one"},
               animation(&AnimationState::rate));
    core.field({.name = "long_jump_slow", .about = "picks the animations of a long jump and its landing; otherwise 0"},
               &State::long_jump_slow);
}

}  // namespace

void add_fields(Description& core) {
    add_motion(core);
    add_action(core);
    add_surroundings(core);
    add_condition(core);
    add_drawing(core);
    core.field({.name = "intended_mag", .about = "the stick's tilt, 0 to 32"}, &State::intended_mag);
    core.field({.name = "intended_yaw", .about = "the stick's direction in the world"}, &State::intended_yaw);
    core.field({.name = "held", .about = "buttons: A 32768, B 16384, Z 8192", .modelled_bits = modelled_buttons},
               &State::held);
    core.field({.name = "global_timer", .about = "frames; horizontal wind uses it modulo 4"}, &State::global_timer);
    core.field({.name = "warp",
                .about = "the warp that has been triggered: 0 none, 18 death, 19 death barrier or warp floor",
                .range = Range{0, static_cast<Value>(port::Warp::floor)}},
               &State::warp);
}

Fields pad_axes() {
    Fields axes;
    axes.add(
        {.name = "stick", .about = "the pad's raw x and y; right and up are positive", .type = Type::i8, .count = 2});
    axes.add({.name = "camera_yaw", .about = "added to the stick's angle", .type = Type::i16, .angle = true});
    return axes;
}

}  // namespace lockstep::games::sm64
