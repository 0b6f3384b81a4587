// A level's collision: the mesh as given, and the surfaces and cell lists that the game's loader makes of it.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lockstep/sm64/state.hpp"

namespace lockstep::sm64 {

namespace detail {
struct Index;
struct Borrowed {};
}  // namespace detail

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

/// It stands still, and is solid while Mario is near.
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
    std::vector<Object> objects;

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

inline constexpr float no_floor_height = -11000;  ///< Also the level of no water and no gas.
inline constexpr float no_ceil_height = 20000;

/// A floor is found from this far below it, and a ceiling from this far above.
inline constexpr float height_slack = 78;

struct SurfaceHit {
    SurfaceId surface;
    Float height;
};

struct WallPush {
    Vec3 pos;
    i32 count = 0;  ///< Of the walls that pushed. Only the first four are remembered.
    std::array<SurfaceId, 4> walls{no_surface, no_surface, no_surface, no_surface};

    /// The one that the game uses.
    SurfaceId last_remembered() const {
        return count == 0 ? no_surface : walls[static_cast<std::size_t>(count < 4 ? count : 4) - 1];
    }
};

/// The game keeps two sets of cell lists: one for the level, and one that all objects share.
enum class Owner : u8 { level, objects };

/// How queries find their candidates. The results are the same; the index takes longer to build and is faster to ask.
enum class Lookup : u8 { index, cell_lists };

/// Immutable, cheap to copy, and safe to share between threads. A query throws Halt where the console would crash.
/// Queries meet every object, unless the world is one that `around` gave.
class World {
public:
    static constexpr int cells_across = 16;
    static constexpr int cell_size = 1024;
    static constexpr int boundary = cells_across * cell_size / 2;
    static constexpr std::size_t max_triangles = 1'000'000;
    static constexpr std::size_t max_list_entries = 16'000'000;

    World() : World(Mesh{}) {}

    /// Throws std::invalid_argument for a vertex index out of range, a mesh past a limit above, a pose on which the
    /// console would crash, or a collision distance that is neither 0 nor at least 1.
    explicit World(Mesh mesh, Lookup lookup = Lookup::index);

    /// The world as the game loads it for a frame that Mario starts there: queries pass over the objects that are not
    /// solid for him. Surfaces keep their ids, and their places in the cell lists. `step` does this itself.
    World around(const Vec3& mario) const;

    /// For lockstep's own use: as `around`, but it must not outlive `world`, so threads share no reference count.
    World(detail::Borrowed /*tag*/, const World& world, const Vec3& mario)
        : loaded_(std::shared_ptr<void>(), world.loaded_.get()),
          surfaces_(world.surfaces_),
          index_(world.index_),
          mario_(mario) {}

    /// What `around` was given, if anything.
    const std::optional<Vec3>& mario() const { return mario_; }

    const Mesh& mesh() const { return loaded_->mesh; }

    /// One for each triangle of the level, then of each object in turn. Those of objects are in place, and `dynamic`.
    std::span<const Surface> surfaces() const { return surfaces_; }

    /// Traps unless `id` is a triangle, as the game does on a null pointer.
    const Surface& surface(SurfaceId id) const {
        if (as_unsigned(id) >= surfaces_.size()) {
            halt(Exit::trap, "a null pointer to a surface");
        }
        return surfaces_[as_unsigned(id)];
    }

    /// Null for a surface of the level, and for no surface.
    const Object* object_of(SurfaceId id) const {
        const std::size_t place = as_unsigned(id) - mesh().triangles.size();
        return place < loaded_->objects.size() ? loaded_->objects[place] : nullptr;
    }

    /// Whether queries can meet it: all but the surfaces of objects that are too far from `mario()`.
    bool is_solid(SurfaceId id) const {
        const Object* object = mario_ ? object_of(id) : nullptr;
        return object == nullptr || object->is_solid_for(*mario_);
    }

    /// The floors, ceilings or walls of a cell, in the order in which the game tries them.
    std::span<const SurfaceId> cell_list(SurfaceKind kind, int cell_x, int cell_z, Owner owner = Owner::level) const {
        return loaded_->lists[list_index(kind, cell_x, cell_z, owner)];
    }

    /// The first floor in the level's list that is at most 78 above `pos`, which is not always the nearest; or the
    /// first such in the objects' list, if that is higher.
    SurfaceHit find_floor(const Vec3& pos) const;

    /// The first ceiling in the level's list that is at most 78 below `pos`; or the objects' first, if that is lower.
    SurfaceHit find_ceil(const Vec3& pos) const;

    /// Pushes `pos` out of every wall within `radius` of the point `offset_y` above it: those of objects, and from
    /// where that leaves it, those of the level.
    WallPush find_wall_collisions(const Vec3& pos, Float offset_y, Float radius, bool vanish_cap = false) const;

    i16 find_water_level(Float x, Float z) const;
    i16 find_gas_level(Float x, Float z) const;

    /// For lockstep's own use: it may change in any release. Null if queries use the cell lists.
    const detail::Index* index() const { return index_; }

private:
    static constexpr std::size_t list_count = std::size_t{2} * cells_across * cells_across * 3;

    static constexpr std::size_t list_index(SurfaceKind kind, int cell_x, int cell_z, Owner owner) {
        const int cell = (static_cast<int>(owner) * cells_across + cell_z) * cells_across + cell_x;
        return as_unsigned(cell * 3 + static_cast<int>(kind));
    }

    /// What copies share.
    struct Loaded {
        Mesh mesh;
        std::vector<Surface> surfaces;
        std::vector<const Object*> objects;  ///< For each surface after the level's.
        std::vector<std::vector<SurfaceId>> lists;
        std::shared_ptr<const detail::Index> index;
    };

    std::vector<std::vector<SurfaceId>> sorted_into_lists() const;

    std::shared_ptr<const Loaded> loaded_;
    // Both are in `loaded_`, and are here to save the queries a step.
    std::span<const Surface> surfaces_;
    const detail::Index* index_ = nullptr;
    std::optional<Vec3> mario_;
};

}  // namespace lockstep::sm64
