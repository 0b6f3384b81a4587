#include "world_arrays.hpp"

#include "lockstep/sm64/world.hpp"
#include "world_array.hpp"

namespace lockstep::games::sm64 {

std::vector<WorldArray> world_arrays(const World& world) {
    const auto& mesh = world.as<lockstep::sm64::World>().mesh();
    const auto vertex_row = [](const auto& vertex) { return row_of(vertex.x, vertex.y, vertex.z); };
    const auto triangle_row = [](const auto& triangle) {
        const auto& [first, second, third] = triangle.vertices;
        return row_of(first, second, third, triangle.type, triangle.force, triangle.dynamic);
    };
    const auto box_row = [](const auto& box) { return row_of(box.id, box.x1, box.z1, box.x2, box.z2, box.y); };
    return {world_array("terrain", row_of(mesh.terrain)), world_array("vertices", mesh.vertices, vertex_row),
            world_array("triangles", mesh.triangles, triangle_row),
            world_array("water_boxes", mesh.water_boxes, box_row)};
}

}  // namespace lockstep::games::sm64
