// All that surrounds Mario on one frame, beside surfaces and water. It is data: nothing here has a mind of its own.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/sm64/state.hpp"
#include "lockstep/sm64/surface_type.hpp"

namespace lockstep::sm64 {

struct Vertex {
    i16 x = 0;
    i16 y = 0;
    i16 z = 0;

    bool operator==(const Vertex&) const = default;
};

/// A vertex is scaled, turned by roll (about z), pitch (x) and yaw (y) in that order, moved, and truncated.
struct Pose {
    Vec3 position;
    Angle pitch;
    Angle yaw;
    Angle roll;
    Vec3 scale{1, 1, 1};

    bool operator==(const Pose&) const = default;
};

/// A frame's worth.
struct Motion {
    Vec3 velocity;
    Angle pitch;
    Angle yaw;
    Angle roll;

    bool operator==(const Motion&) const = default;
};

/// It carries Mario if he ended the frame before on the object with this id, whether or not that is still solid.
struct Platform {
    ObjectId id = 0;
    Pose pose;  ///< After this frame's motion. The scale does not count.
    Motion motion;

    bool operator==(const Platform&) const = default;
};

/// What touching an actor means to Mario. The numbers are the game's, here and in Subtype and Signal.
enum class Interaction : u32 {
    none = 0,
    hoot = 1U << 0,
    grabbable = 1U << 1,
    door = 1U << 2,
    damage = 1U << 3,
    coin = 1U << 4,
    cap = 1U << 5,
    pole = 1U << 6,
    koopa = 1U << 7,
    punchable = 1U << 8,
    breakable = 1U << 9,
    strong_wind = 1U << 10,
    warp_door = 1U << 11,
    star_or_key = 1U << 12,
    warp = 1U << 13,
    cannon_base = 1U << 14,
    bounce_top = 1U << 15,
    water_ring = 1U << 16,
    bully = 1U << 17,
    flame = 1U << 18,
    koopa_shell = 1U << 19,
    bounce_top_2 = 1U << 20,
    mr_blizzard = 1U << 21,
    hit_from_below = 1U << 22,
    text = 1U << 23,
    tornado = 1U << 24,
    whirlpool = 1U << 25,
    clam_or_bubba = 1U << 26,
    bbh_entrance = 1U << 27,
    snufit_bullet = 1U << 28,
    shock = 1U << 29,
    igloo_barrier = 1U << 30,
};

enum class Subtype : u32 {
    fading_warp = 0x1,
    harmless = 0x2,     ///< For an actor with a hurtbox, that decides instead.
    grabs_mario = 0x4,  ///< It is heavy too.
    big_knockback = 0x8,
    holdable_npc = 0x10,
    star_door = 0x20,
    drop_immediately = 0x40,
    twirl_bounce = 0x80,
    kickable = 0x100,
    not_grabbable = 0x200,
    no_exit = 0x400,
    grand_star = 0x800,
    sign = 0x1000,
    eats_mario = 0x2000,
    npc = 0x4000,
};

/// The few actors that Mario's own code knows by their behaviour.
enum class Breed : u8 {
    other,
    bowser,
    crazy_box,
    water_shell,
    giant_pole,
    normal_cap,
    metal_cap,
    wing_cap,
    vanish_cap
};

/// What the save file makes of a door.
enum class Lock : u8 { open, unlockable, shut };

/// Two upright cylinders. Mario touches the first, and only within the second, if it has a radius, can he be harmed.
struct Hitbox {
    Float radius = 50;
    Float height = 100;
    Float down_offset;  ///< How far below the position both begin.
    Float hurt_radius;
    Float hurt_height;

    bool operator==(const Hitbox&) const = default;
};

struct PlacedHitbox {
    Vec3 position;
    Hitbox hitbox;

    bool operator==(const PlacedHitbox&) const = default;
};

/// An object that Mario can touch, hold or ride, as his update finds it.
struct Actor {
    std::string name;
    ObjectId id = 0;
    Interaction interaction = Interaction::none;
    Bits<Subtype> subtypes;
    Breed breed = Breed::other;
    Vec3 position;
    Angle pitch;  ///< Of its movement, as is the yaw.
    Angle yaw;
    Float forward_vel;
    Hitbox hitbox;
    /// The game finds contacts first and then moves its poles. This is an actor as it was before, if that differs.
    std::optional<PlacedHitbox> at_contact;
    bool tangible = true;
    bool spent = false;  ///< It has not yet answered an earlier touch, and Mario ignores it.
    i32 value = 0;       ///< Wedges of damage, or coins. For a door, the stars that it asks for.
    Lock lock = Lock::open;
    bool ready = true;    ///< A cannon that has risen.
    u32 released_at = 0;  ///< The global timer when Mario last let go of Hoot. He asks this of the last actor he used.

    bool operator==(const Actor&) const = default;
};

/// Shoves Mario out from an upright cylinder, as trees and large creatures do.
struct Push {
    enum class When : u8 { before_platform, before_update, after_update };

    Vec3 position;
    Float radius;
    Float reach = std::numeric_limits<float>::infinity();  ///< Above and below the position.
    When when = When::before_update;

    bool operator==(const Push&) const = default;
};

/// A pull on a swimmer. A negative strength makes it a jet.
struct Whirlpool {
    Vertex position;
    i16 strength = 0;

    bool operator==(const Whirlpool&) const = default;
};

/// Moves Mario at the start of the frame after one that ends over a floor of this type.
struct InstantWarp {
    SurfaceType floor = SurfaceType::instant_warp_1;
    Vertex displacement;
    bool leaves_area = false;  ///< Which is out of scope, since a world is one area.

    bool operator==(const InstantWarp&) const = default;
};

/// What objects tell Mario without touching him.
enum class Signal : u32 {
    stunned = 0x1,
    knocked_back = 0x2,
    thrown = 0x4,
    drop_object = 0x8,
    shockwave = 0x10,
    set_down = 0x40,  ///< With `thrown`, it makes the throw a gentle one.
    dropped_by_hoot = 0x80,
};

/// What the camera tells him.
struct Look {
    bool first_person = false;  ///< C-up.
    Angle head_pitch;
    Angle head_yaw;

    bool operator==(const Look&) const = default;
};

/// What the save file tells him.
struct Progress {
    i16 stars = 0;
    bool special_triple_jump = false;

    bool operator==(const Progress&) const = default;
};

struct Environment {
    std::vector<Actor> actors;  ///< In the order in which the game tries them. He touches four at most.
    std::vector<Platform> platforms;
    std::vector<Push> pushes;
    std::vector<Whirlpool> whirlpools;  ///< The game has room for two.
    bool wide_whirlpools = false;       ///< They reach 4000, not 2000, as in the second area of Dire, Dire Docks.
    std::vector<InstantWarp> instant_warps;
    std::vector<SurfaceType> paintings;  ///< The floor types that lead into a course.
    Bits<Signal> signals;
    Look look;
    Progress progress;

    bool operator==(const Environment&) const = default;
};

}  // namespace lockstep::sm64
