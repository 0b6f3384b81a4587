// What Mario collides with: a world, which is the level that never changes, and a scene, which is the objects and
// the water around him on one frame.
//
//     const World world(mesh);
//     std::vector<Object> objects = mesh.objects;
//     objects[0].pose.yaw += Angle(200);
//     const Scene scene(world, objects);
//     const SurfaceHit floor = WorldView(world, scene).find_floor(pos);
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "lockstep/sm64/detail/partition.hpp"
#include "lockstep/sm64/mesh.hpp"

namespace lockstep::sm64 {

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

class World;

/// Objects in their poses, and water at its height, for one world. The objects' surfaces are numbered after the
/// level's. Immutable, cheap to copy, and safe to share between threads.
class Scene {
public:
    /// Its cost depends on the objects alone. An index pays only if the scene is asked many thousands of times.
    /// Throws std::invalid_argument as World does.
    Scene(const World& world, std::vector<Object> objects, Lookup lookup = Lookup::cell_lists);

    /// The same objects, with these boxes in place of the world's.
    Scene with_water(std::vector<WaterBox> boxes) const;
    /// Likewise for the world's environment.
    Scene with_environment(Environment environment) const;

    const std::vector<Object>& objects() const { return *loaded_->objects; }
    /// One for each triangle of each object in turn. They are in place, and `dynamic`.
    std::span<const Surface> surfaces() const { return loaded_->partition.surfaces; }

private:
    friend class World;
    friend class WorldView;

    struct Loaded {
        std::shared_ptr<const std::vector<Object>> objects;
        std::vector<const Object*> owners;  ///< By surface.
        detail::Partition partition;
    };

    Scene(const detail::Partition& level, Rounding rounding, std::shared_ptr<const std::vector<Object>> objects,
          Lookup lookup);

    std::shared_ptr<const Loaded> loaded_;
    std::shared_ptr<const std::vector<WaterBox>> water_boxes_;  ///< Null for the world's, as is the next.
    std::shared_ptr<const Environment> environment_;
};

/// A world in one scene, which answers the game's queries. It owns neither, and must not outlive them.
/// A query throws Halt where the console would crash.
class WorldView {
public:
    static constexpr int cells_across = detail::Partition::cells_across;
    static constexpr int cell_size = detail::Partition::cell_size;
    static constexpr int boundary = detail::Partition::boundary;

    /// With `mario`, it is as the game loads it for a frame that he starts there: queries pass over the objects that
    /// are not solid for him. Surfaces keep their ids, and their places in the cell lists. Throws std::invalid_argument
    /// if the scene's surfaces are not numbered on from this level's.
    WorldView(const World& world, const Scene& scene, const std::optional<Vec3>& mario = std::nullopt);

    const std::optional<Vec3>& mario() const { return mario_; }
    Terrain terrain() const { return mesh_->terrain; }
    Variant variant() const { return mesh_->variant; }
    const std::vector<WaterBox>& water_boxes() const { return *water_boxes_; }
    const Environment& environment() const { return *environment_; }

    /// Traps unless `id` is a triangle, as the game does on a null pointer.
    const Surface& surface(SurfaceId id) const {
        return as_unsigned(id) < level_surfaces_.size() ? level_surfaces_[as_unsigned(id)] : surface_of_object(id);
    }

    /// Null for a surface of the level, and for no surface.
    const Object* object_of(SurfaceId id) const {
        const std::size_t place = as_unsigned(id) - level_surfaces_.size();
        return place < scene_->owners.size() ? scene_->owners[place] : nullptr;
    }

    /// Its object's id, or `no_object`.
    ObjectId owner_of(SurfaceId id) const;

    /// Whether queries can meet it: all but the surfaces of objects that are too far from `mario()`.
    bool is_solid(SurfaceId id) const {
        const Object* object = mario_ ? object_of(id) : nullptr;
        return object == nullptr || object->is_solid_for(*mario_);
    }

    /// The floors, ceilings or walls of a cell, in the order in which the game tries them.
    std::span<const SurfaceId> cell_list(SurfaceKind kind, int cell_x, int cell_z, Owner owner = Owner::level) const {
        return partition(owner).list(kind, cell_x, cell_z);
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

    // For lockstep's own use: these may change in any release.
    const detail::Partition& partition(Owner owner) const {
        return owner == Owner::level ? *level_ : scene_->partition;
    }
    /// The level's. Null if queries use the cell lists.
    const detail::Index* index() const { return index_; }
    bool has_objects() const { return has_objects_; }

private:
    friend class World;

    WorldView() = default;

    void show(const Scene& scene);
    const Surface& surface_of_object(SurfaceId id) const;

    const Mesh* mesh_ = nullptr;
    const detail::Partition* level_ = nullptr;
    const Scene::Loaded* scene_ = nullptr;
    const std::vector<WaterBox>* water_boxes_ = nullptr;
    const Environment* environment_ = nullptr;
    std::optional<Vec3> mario_;
    // These follow from the above, and are here to save the queries a step.
    std::span<const Surface> level_surfaces_;
    const detail::Index* index_ = nullptr;
    bool has_objects_ = false;
};

/// A level, with the scene that play begins in. Its own queries are those of that scene.
/// Immutable, cheap to copy, and safe to share between threads.
class World : public WorldView {
public:
    static constexpr std::size_t max_triangles = 1'000'000;
    static constexpr std::size_t max_list_entries = 16'000'000;

    World() : World(Mesh{}) {}
    /// Throws std::invalid_argument for a vertex index out of range, a mesh past a limit above, a pose on which the
    /// console would crash, or a collision distance that is neither 0 nor at least 1.
    explicit World(Mesh mesh, Lookup lookup = Lookup::index);

    /// The same level, where play begins among other objects. It copies the mesh, and shares the lists and the index.
    World with(std::vector<Object> objects, Lookup lookup = Lookup::cell_lists) const;
    /// Likewise, with that scene's objects, water and environment.
    World starting_in(const Scene& scene, Lookup lookup = Lookup::cell_lists) const;
    /// With only the objects that are solid for Mario there, as in a WorldView. `step` does this itself.
    World around(const Vec3& mario) const;

    const Mesh& mesh() const { return *mesh_; }
    const Scene& scene() const { return loaded_->scene; }
    /// Whether any object has a path.
    bool moves() const { return loaded_->moves; }
    /// With each such object that many frames along it, and a platform. The frame that starts with `global_timer` at n
    /// is played in the scene after n + 1. Throws Halt if the console would crash on a pose.
    Scene scene_after(u32 frames) const;
    /// The level's, then the scene's.
    std::span<const Surface> surfaces() const { return loaded_->surfaces; }

private:
    struct Loaded {
        std::shared_ptr<const detail::Partition> level;
        Scene scene;  ///< Its objects are the mesh's, so it keeps that too.
        std::vector<Surface> surfaces;
        bool moves;
    };

    void load(Mesh mesh, std::shared_ptr<const detail::Partition> level, Lookup lookup);

    std::shared_ptr<const Loaded> loaded_;
};

inline WorldView::WorldView(const World& world, const Scene& scene, const std::optional<Vec3>& mario)
    : WorldView(static_cast<const WorldView&>(world)) {
    // Copied whole, an optional that has just been made stalls the processor.
    if (mario) {
        mario_.emplace(*mario);
    } else {
        mario_.reset();
    }
    if (scene.water_boxes_) {
        water_boxes_ = scene.water_boxes_.get();
    }
    if (scene.environment_) {
        environment_ = scene.environment_.get();
    }
    if (scene_ != scene.loaded_.get()) {
        show(scene);
    }
}

}  // namespace lockstep::sm64
