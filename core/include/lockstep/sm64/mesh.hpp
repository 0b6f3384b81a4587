// Collision as it is given, and the surfaces that the game's loader makes of it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "lockstep/sm64/state.hpp"

namespace lockstep::sm64 {

enum class Terrain : u8 { grass, stone, snow, sand, spooky, water, slide };

/// The types that affect Mario's movement. Any other number behaves as `plain`.
enum class SurfaceType : i16 {
    plain = 0x00,
    lava = 0x01,
    hangable = 0x05,
    slow = 0x09,
    death_plane = 0x0A,
    intangible = 0x12,
    very_slippery = 0x13,
    slippery = 0x14,
    not_slippery = 0x15,
    shallow_quicksand = 0x21,
    deep_quicksand = 0x22,
    instant_quicksand = 0x23,
    deep_moving_quicksand = 0x24,
    shallow_moving_quicksand = 0x25,
    quicksand = 0x26,
    moving_quicksand = 0x27,
    noisy_slippery = 0x2A,
    horizontal_wind = 0x2C,
    instant_moving_quicksand = 0x2D,
    ice = 0x2E,
    hard = 0x30,
    warp = 0x32,
    hard_slippery = 0x35,
    hard_very_slippery = 0x36,
    hard_not_slippery = 0x37,
    vertical_wind = 0x38,
    camera_only = 0x72,
    noisy_very_slippery_1 = 0x73,
    noisy_very_slippery_2 = 0x74,
    noisy_very_slippery_3 = 0x75,
    no_camera_very_slippery = 0x78,
    no_camera_slippery = 0x79,
    floor_switch = 0x7A,
    vanish_cap_wall = 0x7B,
};

struct Vertex {
    i16 x = 0;
    i16 y = 0;
    i16 z = 0;

    bool operator==(const Vertex&) const = default;
};

struct Triangle {
    std::array<u32, 3> vertices{};  ///< The normal is (v2 - v1) x (v3 - v2).
    SurfaceType type = SurfaceType::plain;
    i16 force = 0;         ///< For wind and moving sand: a speed class in the high byte, yaw / 256 in the low.
    bool dynamic = false;  ///< In the level: counts as an object's, so it can squish, but keeps its lists.

    bool operator==(const Triangle&) const = default;
};

struct WaterBox {
    i16 id = 0;  ///< Below 50 is water; 50, 60, ... is poison gas.
    i16 x1 = 0;
    i16 z1 = 0;
    i16 x2 = 0;
    i16 z2 = 0;
    i16 y = 0;

    bool operator==(const WaterBox&) const = default;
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

inline constexpr float default_collision_distance = 1000;  ///< The game's, which a world file has too.
inline constexpr float any_distance = 1e30F;

/// It is solid while Mario is near.
struct Object {
    std::string name;
    Pose pose;
    std::vector<Vertex> vertices;  ///< Before the pose is applied.
    std::vector<Triangle> triangles;
    Float collision_distance = any_distance;  ///< So a mesh that is already in place needs no position.

    /// Whether he is less than that distance from its position. Follows dist_between_objects.
    bool is_solid_for(const Vec3& mario) const {
        const Float x = pose.position.x - mario.x;
        const Float y = pose.position.y - mario.y;
        const Float z = pose.position.z - mario.z;
        return (x * x + y * y + z * z).sqrt() < collision_distance;
    }

    bool operator==(const Object&) const = default;
};

/// The order of objects, of triangles, and of each triangle's vertices matters.
struct Mesh {
    Terrain terrain = Terrain::grass;
    std::vector<Vertex> vertices;
    std::vector<Triangle> triangles;
    std::vector<WaterBox> water_boxes;
    std::vector<Object> objects;  ///< Those of the scene that play begins in.

    bool operator==(const Mesh&) const = default;
};

/// `dropped` is a triangle without area, which is in no list.
enum class SurfaceKind : u8 { floor, ceiling, wall, dropped };

struct Surface {
    std::array<Vertex, 3> vertices;
    i16 lower_y = 0;  ///< 5 beyond the lowest and the highest vertex.
    i16 upper_y = 0;
    Angle yaw;  ///< Of the normal.
    Vec3 normal;
    Float origin_offset;
    SurfaceType type = SurfaceType::plain;
    i16 force = 0;
    SurfaceKind kind = SurfaceKind::dropped;
    bool faces_x = false;  ///< A wall whose outline is tested in the y-z plane.
    bool dynamic = false;
};

}  // namespace lockstep::sm64
