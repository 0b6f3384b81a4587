// Makes the surfaces and cell lists of a level and of a scene, as load_area_terrain and load_object_collision_model do.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>

#include "lockstep/sm64/detail/index.hpp"
#include "lockstep/sm64/world.hpp"
#include "sm64/pose.hpp"

namespace lockstep::sm64 {
namespace {

using detail::Partition;

constexpr int cell_margin = 50;

std::pair<i16, i16> extent(const Surface& surface, i16 Vertex::*axis) {
    const auto& [a, b, c] = surface.vertices;
    return std::minmax({a.*axis, b.*axis, c.*axis});
}

/// One component of (b - a) x (c - b). It wraps at 32 bits, so a huge triangle can face the wrong way.
Float cross_component(const Surface& surface, i16 Vertex::*first, i16 Vertex::*second) {
    const auto& [a, b, c] = surface.vertices;
    return Float::from_integer(wrapping_sub(wrapping_mul(b.*first - a.*first, c.*second - b.*second),
                                            wrapping_mul(b.*second - a.*second, c.*first - b.*first)));
}

/// The game compares in double precision here.
SurfaceKind kind_of(const Vec3& normal) {
    const double up = normal.y.value();
    if (up > 0.01) {
        return SurfaceKind::floor;
    }
    return up < -0.01 ? SurfaceKind::ceiling : SurfaceKind::wall;
}

/// Follows read_surface_data.
Surface make_surface(const Triangle& triangle, const std::vector<Vertex>& vertices, Rounding rounding) {
    const auto [a, b, c] = triangle.vertices;
    Surface surface{.vertices = {vertices[a], vertices[b], vertices[c]},
                    .type = triangle.type,
                    .force = triangle.force,
                    .dynamic = triangle.dynamic};
    const Float x = cross_component(surface, &Vertex::y, &Vertex::z);
    const Float y = cross_component(surface, &Vertex::z, &Vertex::x);
    const Float z = cross_component(surface, &Vertex::x, &Vertex::y);
    const Float length = (x * x + y * y + z * z).sqrt();
    if (length == 0.0F) {
        return surface;
    }
    const Float scale = Float::narrowed(1.0 / length.value(), rounding);
    const Vec3 normal{x * scale, y * scale, z * scale};
    const Vertex first = surface.vertices[0];
    const auto [lowest, highest] = extent(surface, &Vertex::y);

    surface.normal = normal;
    surface.origin_offset = -(normal.x * Float::from_integer(first.x) + normal.y * Float::from_integer(first.y) +
                              normal.z * Float::from_integer(first.z));
    surface.lower_y = wrapping_sub(lowest, 5);
    surface.upper_y = wrapping_add(highest, 5);
    surface.yaw = yaw_of(normal.z, normal.x);
    surface.kind = kind_of(normal);
    surface.faces_x = surface.kind == SurfaceKind::wall && std::abs(double{normal.x.value()}) > 0.707;
    return surface;
}

/// The sum wraps, so a coordinate from 24576 up counts as the low edge of the map.
int from_low_edge(i16 coordinate) {
    return std::max<int>(wrapping_add(coordinate, World::boundary), 0);
}

/// The first and last cell along an axis. Follows lower_cell_index and upper_cell_index.
std::pair<int, int> cell_range(const Surface& surface, i16 Vertex::*axis) {
    const auto [low, high] = extent(surface, axis);
    return {std::max(from_low_edge(low) - cell_margin, 0) / World::cell_size,
            std::min((from_low_edge(high) + cell_margin - 1) / World::cell_size, World::cells_across - 1)};
}

/// Higher comes first in a list. Only the first vertex counts, which is why a lookup can miss the nearest surface.
i16 priority(const Surface& surface) {
    switch (surface.kind) {
        case SurfaceKind::floor: return surface.vertices[0].y;
        case SurfaceKind::ceiling: return wrapping_neg(surface.vertices[0].y);
        default: return 0;
    }
}

void check_size(std::size_t triangles) {
    if (triangles > World::max_triangles) {
        throw std::invalid_argument("triangles: " + std::to_string(triangles) + " is past the limit of " +
                                    std::to_string(World::max_triangles));
    }
}

std::size_t triangles_in(const std::vector<Object>& objects) {
    std::size_t count = 0;
    for (const Object& object : objects) {
        count += object.triangles.size();
    }
    return count;
}

/// `place` is where the triangles are, for a refusal.
void add_surfaces(std::vector<Surface>& surfaces, const std::vector<Triangle>& triangles,
                  const std::vector<Vertex>& vertices, Rounding rounding, const std::string& place) {
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const u32 vertex = triangles[i].vertices[corner];
            if (vertex >= vertices.size()) {
                throw std::invalid_argument(place + "[" + std::to_string(i) + "][" + std::to_string(corner) +
                                            "]: there is no vertex " + std::to_string(vertex) + " among " +
                                            std::to_string(vertices.size()));
            }
        }
        surfaces.push_back(make_surface(triangles[i], vertices, rounding));
    }
}

std::vector<Surface> surfaces_of(const std::vector<Object>& objects, Rounding rounding) {
    std::vector<Surface> surfaces;
    for (std::size_t i = 0; i < objects.size(); ++i) {
        const std::string place = "objects[" + std::to_string(i) + "]";
        if (const float distance = objects[i].collision_distance.value(); distance != 0 && !(distance >= 1)) {
            throw std::invalid_argument(place + ".collision_distance: expected 0, or at least 1");
        }
        try {
            objects[i].is_solid_for({});  // For its position, which an object without vertices has no other use for.
            add_surfaces(surfaces, objects[i].triangles, posed_vertices(objects[i]), rounding, place + ".triangles");
        } catch (const Halt& crash) {
            throw std::invalid_argument(place + ": the console would crash on this pose: " + crash.what());
        }
    }
    for (Surface& surface : surfaces) {
        surface.dynamic = true;
    }
    return surfaces;
}

void for_each_list_of(const Surface& surface, const auto& visit) {
    const auto [first_x, last_x] = cell_range(surface, &Vertex::x);
    const auto [first_z, last_z] = cell_range(surface, &Vertex::z);
    for (int z = first_z; z <= last_z; ++z) {
        for (int x = first_x; x <= last_x; ++x) {
            visit(Partition::list_index(surface.kind, x, z));
        }
    }
}

/// The surfaces are numbered, and count toward the limit, after those of `before`.
Partition partition_of(std::vector<Surface> surfaces, const Partition& before, Lookup lookup) {
    Partition partition{.first = wrap<SurfaceId>(before.surfaces.size())};
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
        if (surfaces[i].kind != SurfaceKind::dropped) {
            order.push_back(i);
            for_each_list_of(surfaces[i], [&](std::size_t list) { ++partition.starts[list + 1]; });
        }
    }
    std::partial_sum(partition.starts.begin(), partition.starts.end(), partition.starts.begin());
    if (before.entries.size() + partition.starts.back() > World::max_list_entries) {
        throw std::invalid_argument("triangles: together they cover more than the limit of " +
                                    std::to_string(World::max_list_entries) + " cells");
    }
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return priority(surfaces[a]) > priority(surfaces[b]); });
    partition.entries.resize(partition.starts.back());
    auto ends = partition.starts;
    for (const std::size_t i : order) {
        const SurfaceId id = partition.first + wrap<SurfaceId>(i);
        for_each_list_of(surfaces[i], [&](std::size_t list) { partition.entries[ends[list]++] = id; });
    }
    partition.surfaces = std::move(surfaces);
    if (lookup == Lookup::index) {
        partition.index = std::make_shared<const detail::Index>(partition);
    }
    return partition;
}

}  // namespace

Scene::Scene(const World& world, std::vector<Object> objects, Lookup lookup)
    : Scene(world.partition(Owner::level), world.variant().rounding,
            std::make_shared<const std::vector<Object>>(std::move(objects)), lookup) {}

Scene::Scene(const Partition& level, Rounding rounding, std::shared_ptr<const std::vector<Object>> objects,
             Lookup lookup) {
    check_size(level.surfaces.size() + triangles_in(*objects));
    std::vector<const Object*> owners;
    for (const Object& object : *objects) {
        owners.insert(owners.end(), object.triangles.size(), &object);
    }
    Partition partition =
        partition_of(surfaces_of(*objects, rounding), level, owners.empty() ? Lookup::cell_lists : lookup);
    loaded_ = std::make_shared<const Loaded>(Loaded{std::move(objects), std::move(owners), std::move(partition)});
}

Scene Scene::with_water(std::vector<WaterBox> boxes) const {
    Scene other = *this;
    other.water_boxes_ = std::make_shared<const std::vector<WaterBox>>(std::move(boxes));
    return other;
}

Scene Scene::with_environment(Environment environment) const {
    Scene other = *this;
    other.environment_ = std::make_shared<const Environment>(std::move(environment));
    return other;
}

void WorldView::show(const Scene& scene) {
    scene_ = scene.loaded_.get();
    has_objects_ = !scene_->owners.empty();
    if (as_unsigned(scene_->partition.first) != level_surfaces_.size()) {
        throw std::invalid_argument("the scene was made for another world");
    }
}

World::World(Mesh mesh, Lookup lookup) {
    check_size(mesh.triangles.size() + triangles_in(mesh.objects));
    std::vector<Surface> surfaces;
    surfaces.reserve(mesh.triangles.size());
    add_surfaces(surfaces, mesh.triangles, mesh.vertices, mesh.variant.rounding, "triangles");
    load(std::move(mesh), std::make_shared<const Partition>(partition_of(std::move(surfaces), {}, lookup)), lookup);
}

void World::load(Mesh mesh, std::shared_ptr<const Partition> level, Lookup lookup) {
    const auto kept = std::make_shared<const Mesh>(std::move(mesh));
    const Scene first_scene(*level, kept->variant.rounding, {kept, &kept->objects}, lookup);
    std::vector<Surface> all = level->surfaces;
    all.insert(all.end(), first_scene.surfaces().begin(), first_scene.surfaces().end());
    mesh_ = kept.get();
    water_boxes_ = &kept->water_boxes;
    environment_ = &kept->environment;
    level_ = level.get();
    level_surfaces_ = level->surfaces;
    index_ = level->index.get();
    show(first_scene);
    const bool moves = std::ranges::any_of(kept->objects, [](const Object& object) { return object.path.has_value(); });
    loaded_ = std::make_shared<const Loaded>(Loaded{std::move(level), first_scene, std::move(all), moves});
}

World World::with(std::vector<Object> objects, Lookup lookup) const {
    World other = *this;
    other.load({mesh_->terrain, mesh_->vertices, mesh_->triangles, mesh_->water_boxes, std::move(objects),
                mesh_->environment, mesh_->variant},
               loaded_->level, lookup);
    return other;
}

World World::starting_in(const Scene& scene, Lookup lookup) const {
    const WorldView view(*this, scene);
    World other = *this;
    other.load({mesh_->terrain, mesh_->vertices, mesh_->triangles, view.water_boxes(), scene.objects(),
                view.environment(), mesh_->variant},
               loaded_->level, lookup);
    return other;
}

World World::around(const Vec3& mario) const {
    World near = *this;
    near.mario_ = mario;
    return near;
}

}  // namespace lockstep::sm64
