// All that Super Mario 64 (US) remembers of Mario from one frame to the next.
#pragma once

#include "lockstep/sm64/action.hpp"
#include "lockstep/sm64/numbers.hpp"

namespace lockstep::sm64 {

/// An index into the world's triangles: the level's, then each object's.
using SurfaceId = i32;
inline constexpr SurfaceId no_surface = -1;
/// The floor of a shell on water. A frame that ends on it leaves `no_surface`, since it is no triangle.
inline constexpr SurfaceId water_surface = -2;

/// What an object is known by from one scene to the next. In the game, that is its slot.
using ObjectId = i16;
inline constexpr ObjectId no_object = -1;

enum class Button : u16 { z = 0x2000, b = 0x4000, a = 0x8000 };

enum class Flag : u32 {
    normal_cap = 0x1,
    vanish_cap = 0x2,
    metal_cap = 0x4,
    wing_cap = 0x8,
    cap_on_head = 0x10,
    jump_can_be_cut = 0x100,  ///< Set on entering any airborne action.
    punching = 0x100000,
    kicking = 0x200000,
    tripping = 0x400000,
};

/// What the start of a frame makes of the pad and of Mario's surroundings.
enum class Sense : u16 {
    stick_tilted = 0x1,
    a_pressed = 0x2,
    off_floor = 0x4,
    above_slide = 0x8,
    first_person = 0x10,
    no_stick_or_jump = 0x20,
    squished = 0x40,
    a_held = 0x80,
    in_gas = 0x100,
    in_water = 0x200,
    stomped = 0x400,
    b_pressed = 0x2000,
    z_held = 0x4000,
    z_pressed = 0x8000,
};

enum class Warp : i16 { none = 0, look_up = 1, death = 18, floor = 19 };

inline constexpr i16 full_health = 0x880;  ///< 0x100 a wedge; dead below 0x100.
inline constexpr i16 animation_count = 209;

struct AnimationState {
    i32 frame_fixed = 0;  ///< The frame in 16.16.
    i32 rate = 0;         ///< In 16.16; 0 means one frame a frame.
    i16 id = -1;          ///< Some jumps set -1 to force a restart.
    i16 loaded = 195;     ///< The animation last set. Its length applies even while `id` is -1.
    i16 frame = 0;
};

/// A swimmer's rise and fall at the surface. It moves only where he is drawn.
struct Bob {
    Float height;
    Angle phase;
    Angle rate;
};

struct State {
    Vec3 pos;  ///< Of the feet.
    Vec3 vel;
    Float forward_vel;
    Float slide_vel_x;
    Float slide_vel_z;
    Angle face_pitch;
    Angle face_yaw;
    Angle face_roll;
    Angle slide_yaw;
    Angle twirl_yaw;
    Angle yaw_vel;

    Action action = Action::idle;
    Action prev_action = Action::none;
    u16 action_state = 0;
    u16 action_timer = 0;
    u32 action_arg = 0;
    Bits<Flag> flags = Bits<Flag>::of(Flag::normal_cap, Flag::cap_on_head);

    SurfaceId floor = no_surface;
    SurfaceId ceil = no_surface;
    SurfaceId wall = no_surface;
    Float floor_height;
    Float ceil_height;
    Angle floor_yaw;  ///< Downhill.
    i16 water_level = 0;
    Float peak_height;  ///< Where the fall began.
    Float quicksand_depth;

    u8 wall_kick_timer = 0;
    u8 double_jump_timer = 0;
    u8 squish_timer = 0;
    u8 hurt_counter = 0;  ///< Takes 0x40 health a frame.
    u16 cap_timer = 0;    ///< 0 never runs out.
    i16 health = full_health;

    Vec3 gfx_pos;  ///< Where he is drawn. He is put there when a frame starts with no floor.
    AnimationState animation;
    bool long_jump_slow = false;

    Float intended_mag;  ///< The stick, 0 to 32.
    Angle intended_yaw;
    Bits<Button> held;
    Bits<Sense> input;  ///< Recomputed by every frame before anything reads it.
    Warp warp = Warp::none;
    u32 global_timer = 0;

    ObjectId platform = no_object;  ///< What he stood on as the last frame ended.
    ObjectId held_object = no_object;
    ObjectId ridden_object = no_object;
    ObjectId used_object = no_object;  ///< The last that he grabbed, climbed or entered.
    i16 invincible_timer = 0;
    u8 heal_counter = 0;  ///< Gives 0x40 health a frame.
    bool drawn = true;    ///< While he is not, his animation stands still.
    bool door_has_spoken = false;
    bool just_teleported = false;

    /// Whether an object has moved him since his update. Objects then still take him to be at `unshoved_pos`.
    bool shoved = false;
    Vec3 unshoved_pos;

    Angle pitch_vel;
    i16 swim_strength = 160;  ///< Ten times the speed above which strokes meet drag.
    Bob bob;
    Float blown_gravity;

    // The game keeps these and `long_jump_slow` in two words. Each is 0 unless `shared_words_of` says that it is in
    // use.
    Float height_on_object;  ///< Above the foot of a pole, a tornado or a whirlpool.
    i32 spin_on_object = 0;  ///< A frame's turn about a pole or a tornado.
    Angle cannon_yaw;
    i32 cannon_aim = 0;  ///< From that yaw.
    i32 burn_timer = 0;
};

enum class SharedWords { unused, long_jump, pole_or_tornado, whirlpool, cannon, burning };

SharedWords shared_words_of(Action action, u16 action_state);

/// Zeroes those that his action does not use.
void clear_unused_words(State& m);

/// Where objects take him to be.
constexpr const Vec3& body_of(const State& m) {
    return m.shoved ? m.unshoved_pos : m.pos;
}

/// Mario idle at a place, which is also where he is drawn and where a fall would have begun.
constexpr State standing_at(Vec3 pos) {
    return {.pos = pos, .peak_height = pos.y, .gfx_pos = pos};
}

}  // namespace lockstep::sm64
