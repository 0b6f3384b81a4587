// Collision as it is given, and the surfaces that the game's loader makes of it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/sm64/environment.hpp"

namespace lockstep::sm64 {

enum class Terrain : u8 { grass, stone, snow, sand, spooky, water, slide };

struct Triangle {
    std::array<u32, 3> vertices{};  ///< The normal is (v2 - v1) x (v3 - v2).
    SurfaceType type = SurfaceType::plain;
    i16 force = 0;  ///< For wind, currents and moving sand: a speed class in the high byte, yaw / 256 in the low.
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

/// How an object of a world moves from one frame to the next.
struct Path {
    Motion motion;            ///< Added to its pose for every frame.
    std::vector<Pose> poses;  ///< If there are any, it takes these in turn instead, one a frame, over and over.

    bool operator==(const Path&) const = default;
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
    ObjectId id = no_object;                  ///< With none, its place in the list serves.
    std::optional<Path> path;

    /// Whether he is less than that distance from its position. Follows dist_between_objects.
    bool is_solid_for(const Vec3& mario) const {
        const Float x = pose.position.x - mario.x;
        const Float y = pose.position.y - mario.y;
        const Float z = pose.position.z - mario.z;
        return (x * x + y * y + z * z).sqrt() < collision_distance;
    }

    bool operator==(const Object&) const = default;
};

enum class Release : u8 { us, jp };

struct Variant {
    Release release = Release::us;
    Rounding rounding = Rounding::nearest;

    bool operator==(const Variant&) const = default;
};

/// The order of objects, of triangles, and of each triangle's vertices matters.
struct Mesh {
    Terrain terrain = Terrain::grass;
    std::vector<Vertex> vertices;
    std::vector<Triangle> triangles;
    std::vector<WaterBox> water_boxes;
    std::vector<Object> objects;  ///< Those of the scene that play begins in.
    Environment environment;      ///< Likewise.
    Variant variant;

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
