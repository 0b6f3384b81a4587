// Makes surfaces and cell lists of a mesh, as load_area_terrain and load_object_collision_model do.
#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

#include "lockstep/sm64/detail/index.hpp"
#include "lockstep/sm64/world.hpp"
#include "sm64/pose.hpp"

namespace lockstep::sm64 {
namespace {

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
Surface make_surface(const Triangle& triangle, const std::vector<Vertex>& vertices) {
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
    const Float scale = 1.0F / length;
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

void check_size(const Mesh& mesh) {
    std::size_t count = mesh.triangles.size();
    for (const Object& object : mesh.objects) {
        count += object.triangles.size();
    }
    if (count > World::max_triangles) {
        throw std::invalid_argument("triangles: " + std::to_string(count) + " is past the limit of " +
                                    std::to_string(World::max_triangles));
    }
}

/// `place` is where the triangles are, for a refusal.
void add_surfaces(std::vector<Surface>& surfaces, const std::vector<Triangle>& triangles,
                  const std::vector<Vertex>& vertices, const std::string& place) {
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const u32 vertex = triangles[i].vertices[corner];
            if (vertex >= vertices.size()) {
                throw std::invalid_argument(place + "[" + std::to_string(i) + "][" + std::to_string(corner) +
                                            "]: there is no vertex " + std::to_string(vertex) + " among " +
                                            std::to_string(vertices.size()));
            }
        }
        surfaces.push_back(make_surface(triangles[i], vertices));
    }
}

std::vector<Surface> surfaces_of(const Mesh& mesh) {
    check_size(mesh);
    std::vector<Surface> surfaces;
    surfaces.reserve(mesh.triangles.size());
    add_surfaces(surfaces, mesh.triangles, mesh.vertices, "triangles");
    for (std::size_t i = 0; i < mesh.objects.size(); ++i) {
        const std::string place = "objects[" + std::to_string(i) + "]";
        if (const float distance = mesh.objects[i].collision_distance.value(); distance != 0 && !(distance >= 1)) {
            throw std::invalid_argument(place + ".collision_distance: expected 0, or at least 1");
        }
        try {
            mesh.objects[i].is_solid_for(
                {});  // For its position, which an object without vertices has no other use for.
            add_surfaces(surfaces, mesh.objects[i].triangles, posed_vertices(mesh.objects[i]), place + ".triangles");
        } catch (const Halt& crash) {
            throw std::invalid_argument(place + ": the console would crash on this pose: " + crash.what());
        }
    }
    for (Surface& surface : std::span(surfaces).subspan(mesh.triangles.size())) {
        surface.dynamic = true;
    }
    return surfaces;
}

}  // namespace

World::World(Mesh mesh, Lookup lookup) {
    const auto loaded = std::make_shared<Loaded>();
    loaded->surfaces = surfaces_of(mesh);
    loaded->mesh = std::move(mesh);
    for (const Object& object : loaded->mesh.objects) {
        loaded->objects.insert(loaded->objects.end(), object.triangles.size(), &object);
    }
    loaded_ = loaded;
    surfaces_ = loaded->surfaces;
    loaded->lists = sorted_into_lists();
    if (lookup == Lookup::index) {
        loaded->index = std::make_shared<const detail::Index>(*this);
        index_ = loaded->index.get();
    }
}

World World::around(const Vec3& mario) const {
    World near = *this;
    near.mario_ = mario;
    return near;
}

std::vector<std::vector<SurfaceId>> World::sorted_into_lists() const {
    std::vector<std::vector<SurfaceId>> lists(list_count);
    std::vector<SurfaceId> order;
    for (std::size_t i = 0; i < surfaces_.size(); ++i) {
        if (surfaces_[i].kind != SurfaceKind::dropped) {
            order.push_back(static_cast<SurfaceId>(i));
        }
    }
    std::stable_sort(order.begin(), order.end(),
                     [this](SurfaceId a, SurfaceId b) { return priority(surface(a)) > priority(surface(b)); });

    std::size_t entries = 0;
    for (const SurfaceId id : order) {
        const Owner owner = object_of(id) == nullptr ? Owner::level : Owner::objects;
        const auto [first_x, last_x] = cell_range(surface(id), &Vertex::x);
        const auto [first_z, last_z] = cell_range(surface(id), &Vertex::z);
        for (int z = first_z; z <= last_z; ++z) {
            for (int x = first_x; x <= last_x; ++x, ++entries) {
                lists[list_index(surface(id).kind, x, z, owner)].push_back(id);
            }
        }
        if (entries > max_list_entries) {
            throw std::invalid_argument("triangles: together they cover more than the limit of " +
                                        std::to_string(max_list_entries) + " cells");
        }
    }
    return lists;
}

}  // namespace lockstep::sm64
