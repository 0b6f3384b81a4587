#include <bit>

#include "sm64/game.hpp"
#include "world_array.hpp"

namespace lockstep::games::sm64 {

std::vector<WorldArray> world_arrays(const World& world) {
    const auto& terrain = world.as<port::World>();
    const auto& mesh = terrain.mesh();

    // Objects come after the level, already in place, so that a surface is always a row of `triangles`.
    auto vertices = mesh.vertices;
    auto triangles = mesh.triangles;
    for (const auto& surface : terrain.surfaces().subspan(triangles.size())) {
        const auto first = static_cast<u32>(vertices.size());
        const bool solid = terrain.is_solid(static_cast<port::SurfaceId>(triangles.size()));
        for (const auto& corner : surface.vertices) {
            vertices.push_back(solid ? corner : surface.vertices[0]);
        }
        triangles.push_back({{first, first + 1, first + 2}, surface.type, surface.force, surface.dynamic});
    }
    std::vector<std::array<std::int32_t, 2>> objects;
    std::size_t first_row = mesh.triangles.size();
    for (const auto& object : mesh.objects) {
        objects.push_back(row_of(first_row, object.triangles.size()));
        first_row += object.triangles.size();
    }

    const auto vertex_row = [](const auto& vertex) { return row_of(vertex.x, vertex.y, vertex.z); };
    const auto triangle_row = [](const auto& triangle) {
        const auto& [first, second, third] = triangle.vertices;
        return row_of(first, second, third, triangle.type, triangle.force, triangle.dynamic);
    };
    const auto box_row = [](const auto& box) { return row_of(box.id, box.x1, box.z1, box.x2, box.z2, box.y); };
    const auto reach_row = [](const auto& object) {
        const auto bits = [](port::Float number) { return std::bit_cast<std::int32_t>(number.value()); };
        const auto& [x, y, z] = object.pose.position;
        return row_of(bits(x), bits(y), bits(z), bits(object.collision_distance));
    };
    return {world_array("terrain", row_of(mesh.terrain)),
            world_array("vertices", vertices, vertex_row),
            world_array("triangles", triangles, triangle_row),
            world_array("water_boxes", mesh.water_boxes, box_row),
            world_array("objects", objects),
            world_array("object_reach", mesh.objects, reach_row)};
}

}  // namespace lockstep::games::sm64
