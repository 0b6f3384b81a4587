#include "world_file.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "formats/world_file.hpp"
#include "port.hpp"

namespace lockstep::games::sm64 {
namespace {

/// An index into the list called `name`.
u32 read_index(const JsonNode& node, std::size_t count, std::string_view name) {
    const auto index = node.integer();
    if (index < 0 || as_unsigned(index) >= count) {
        node.fail(fmt::format("expected an index into the {} {}, counting from 0, found {}", count, name, index));
    }
    return wrap<u32>(index);
}

port::Triangle read_triangle(const JsonNode& node, std::size_t vertex_count) {
    const std::vector<JsonNode> items = node.items(3, 5);
    port::Triangle triangle;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        triangle.vertices[corner] = read_index(items[corner], vertex_count, "vertices");
    }
    if (items.size() > 3) {
        triangle.type = port::SurfaceType{items[3].integer<i16>(0)};
    }
    if (items.size() > 4) {
        triangle.force = items[4].integer<i16>();
    }
    return triangle;
}

std::vector<JsonNode> optional_items(const JsonNode& root, std::string_view key) {
    const auto list = root.find(key);
    return list ? list->items() : std::vector<JsonNode>{};
}

/// One item a line.
template <class Item, class Write>
std::string list_text(const std::vector<Item>& items, Write write) {
    std::string text;
    for (const Item& item : items) {
        text += (text.empty() ? "\n  " : ",\n  ") + write(item);
    }
    return "[" + text + (text.empty() ? "]" : "\n]");
}

std::string vertex_text(const port::Vertex& vertex) {
    return fmt::format("[{}, {}, {}]", vertex.x, vertex.y, vertex.z);
}

std::string triangle_text(const port::Triangle& triangle) {
    return fmt::format("[{}, {}, {}]", fmt::join(triangle.vertices, ", "), static_cast<int>(triangle.type),
                       triangle.force);
}

std::string box_text(const port::WaterBox& box) {
    return fmt::format("[{}, {}, {}, {}, {}, {}]", box.id, box.x1, box.z1, box.x2, box.z2, box.y);
}

}  // namespace

World read_mesh(const JsonNode& root) {
    allow_world_keys(root, {"terrain", "vertices", "triangles", "water_boxes", "dynamic"});
    port::Mesh mesh;
    if (const auto terrain = root.find("terrain")) {
        mesh.terrain = port::Terrain{terrain->integer<u8>(0, static_cast<u8>(port::Terrain::slide))};
    }
    for (const JsonNode& node : root["vertices"].items()) {
        const auto [x, y, z] = node.integers<i16, 3>();
        mesh.vertices.push_back({x, y, z});
    }
    for (const JsonNode& node : root["triangles"].items(0, port::World::max_triangles)) {
        mesh.triangles.push_back(read_triangle(node, mesh.vertices.size()));
    }
    for (const JsonNode& node : optional_items(root, "water_boxes")) {
        const auto [id, x1, z1, x2, z2, y] = node.integers<i16, 6>();
        mesh.water_boxes.push_back({id, x1, z1, x2, z2, y});
    }
    for (const JsonNode& node : optional_items(root, "dynamic")) {
        mesh.triangles[read_index(node, mesh.triangles.size(), "triangles")].dynamic = true;
    }
    try {
        return World::of(port::World(std::move(mesh)));
    } catch (const std::invalid_argument& refusal) {
        root.fail(refusal.what());
    }
}

std::string write_mesh(const World& world) {
    const port::Mesh& mesh = world.as<port::World>().mesh();
    std::string text = fmt::format("\"terrain\": {},\n\"vertices\": {},\n\"triangles\": {},\n\"water_boxes\": {}",
                                   static_cast<int>(mesh.terrain), list_text(mesh.vertices, vertex_text),
                                   list_text(mesh.triangles, triangle_text), list_text(mesh.water_boxes, box_text));
    std::vector<std::size_t> dynamic;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        if (mesh.triangles[i].dynamic) {
            dynamic.push_back(i);
        }
    }
    if (!dynamic.empty()) {
        text += fmt::format(",\n\"dynamic\": [{}]", fmt::join(dynamic, ", "));
    }
    return text;
}

}  // namespace lockstep::games::sm64
