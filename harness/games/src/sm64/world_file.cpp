#include "formats/world_file.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <stdexcept>

#include <fmt/ranges.h>

#include "formats/json_output.hpp"
#include "sm64/game.hpp"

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

/// The level and an object have these two members alike.
template <class Shape>
void read_shape(const JsonNode& node, Shape& shape) {
    for (const JsonNode& vertex : node["vertices"].items()) {
        const auto [x, y, z] = vertex.integers<i16, 3>();
        shape.vertices.push_back({x, y, z});
    }
    const std::vector<JsonNode> triangles = node["triangles"].items();
    if (triangles.size() > port::World::max_triangles) {
        node["triangles"].fail(fmt::format("{} is past the limit of {}", triangles.size(), port::World::max_triangles));
    }
    for (const JsonNode& triangle : triangles) {
        shape.triangles.push_back(read_triangle(triangle, shape.vertices.size()));
    }
}

/// A name must be able to stand in a command and in a list as it is.
std::string read_name(const JsonNode& node) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    const std::string_view name = node.text();
    if (name.empty() || name.front() == '-' || name.find_first_not_of(allowed) != std::string_view::npos) {
        node.fail(
            fmt::format("expected a name of letters, digits, _ and -, with no - first, found {}", in_quotes(name)));
    }
    return std::string(name);
}

port::Vec3 read_vector(const JsonNode& node) {
    const std::vector<JsonNode> items = node.items(3);
    return {items[0].real(), items[1].real(), items[2].real()};
}

port::Object read_object(const JsonNode& node) {
    node.allow_only({"name", "position", "angles", "scale", "collision_distance", "vertices", "triangles"});
    port::Object object{.name = read_name(node["name"]), .collision_distance = port::default_collision_distance};
    if (const auto position = node.find("position")) {
        object.pose.position = read_vector(*position);
    }
    if (const auto angles = node.find("angles")) {
        const auto [pitch, yaw, roll] = angles->integers<i32, 3>(-0x8000, 0xFFFF);
        object.pose.pitch = port::Angle(pitch);
        object.pose.yaw = port::Angle(yaw);
        object.pose.roll = port::Angle(roll);
    }
    if (const auto scale = node.find("scale")) {
        object.pose.scale = read_vector(*scale);
    }
    if (const auto distance = node.find("collision_distance")) {
        object.collision_distance = distance->real();
        if (!std::isfinite(object.collision_distance.value())) {
            distance->fail("expected a finite number");
        }
    }
    read_shape(node, object);
    return object;
}

std::vector<port::WaterBox> read_water_boxes(const std::vector<JsonNode>& nodes) {
    std::vector<port::WaterBox> boxes;
    for (const JsonNode& node : nodes) {
        const auto [id, x1, z1, x2, z2, y] = node.integers<i16, 6>();
        boxes.push_back({id, x1, z1, x2, z2, y});
    }
    return boxes;
}

port::Scene read_scene(const JsonNode& node, const std::vector<port::Object>& known, const port::World& world) {
    node.allow_only({"objects", "water_boxes"});
    std::vector<port::Object> objects;
    std::set<std::string> names;
    for (const JsonNode& index : optional_items(node, "objects")) {
        const port::Object& object = objects.emplace_back(known[read_index(index, known.size(), "objects")]);
        if (!names.insert(object.name).second) {
            index.fail(fmt::format("an earlier object of this scene is also named {}", object.name));
        }
    }
    const auto water = node.find("water_boxes");
    try {
        return port::Scene(world, std::move(objects))
            .with_water(water ? read_water_boxes(water->items()) : world.water_boxes());
    } catch (const std::invalid_argument& refusal) {
        node.fail(refusal.what());
    }
}

/// Roughly, once it is loaded. A short file can name a large object many times.
std::size_t loaded_size(const port::WorldView& view, const port::Scene& scene) {
    const auto& partition = view.partition(port::Owner::objects);
    std::size_t bytes = sizeof(partition) + std::span(partition.entries).size_bytes() + scene.surfaces().size_bytes() +
                        std::span(view.water_boxes()).size_bytes();
    for (const port::Object& object : scene.objects()) {
        bytes += sizeof(object) + object.name.size() + std::span(object.vertices).size_bytes() +
                 std::span(object.triangles).size_bytes();
    }
    return bytes;
}

Json water_json(const std::vector<port::WaterBox>& boxes) {
    return json_list(boxes,
                     [](const port::WaterBox& box) { return Json{box.id, box.x1, box.z1, box.x2, box.z2, box.y}; });
}

template <class Shape>
void write_shape(const Shape& shape, Json& json) {
    json["vertices"] = json_list(shape.vertices, [](port::Vertex vertex) {
        return Json{vertex.x, vertex.y, vertex.z};
    });
    json["triangles"] = json_list(shape.triangles, [](const port::Triangle& triangle) {
        const auto [a, b, c] = triangle.vertices;
        return Json{a, b, c, static_cast<int>(triangle.type), triangle.force};
    });
}

Json vector_json(const port::Vec3& vector) {
    return {vector.x.value(), vector.y.value(), vector.z.value()};
}

Json object_json(const port::Object& object) {
    const port::Pose& pose = object.pose;
    Json json{{"name", object.name},
              {"position", vector_json(pose.position)},
              {"angles", {pose.pitch.units, pose.yaw.units, pose.roll.units}},
              {"scale", vector_json(pose.scale)},
              {"collision_distance", object.collision_distance.value()}};
    write_shape(object, json);
    return json;
}

}  // namespace

World read_world(const JsonNode& root) {
    allow_world_keys(root, {"terrain", "vertices", "triangles", "water_boxes", "dynamic", "objects"});
    port::Mesh mesh;
    if (const auto terrain = root.find("terrain")) {
        mesh.terrain = port::Terrain{terrain->integer<u8>(0, static_cast<u8>(port::Terrain::slide))};
    }
    read_shape(root, mesh);
    mesh.water_boxes = read_water_boxes(optional_items(root, "water_boxes"));
    for (const JsonNode& node : optional_items(root, "dynamic")) {
        mesh.triangles[read_index(node, mesh.triangles.size(), "triangles")].dynamic = true;
    }
    std::set<std::string> names;
    for (const JsonNode& node : optional_items(root, "objects")) {
        if (!names.insert(mesh.objects.emplace_back(read_object(node)).name).second) {
            node["name"].fail(fmt::format("an earlier object is also named {}", mesh.objects.back().name));
        }
    }
    try {
        return World::of(port::World(std::move(mesh)));
    } catch (const std::invalid_argument& refusal) {
        root.fail(refusal.what());
    }
}

Json write_world(const World& world) {
    const auto& terrain = world.as<port::World>();
    port::Mesh mesh = terrain.mesh();
    // A file cannot say where Mario is, so what is not solid for him is written without area.
    for (port::Object& object : mesh.objects) {
        if (const auto& mario = terrain.mario(); mario && !object.is_solid_for(*mario)) {
            std::ranges::fill(object.vertices, port::Vertex{});
        }
    }
    Json json{{"terrain", static_cast<int>(mesh.terrain)}};
    write_shape(mesh, json);
    json["water_boxes"] = water_json(mesh.water_boxes);
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        if (mesh.triangles[i].dynamic) {
            json["dynamic"].push_back(i);
        }
    }
    if (!mesh.objects.empty()) {
        json["objects"] = json_list(mesh.objects, object_json);
    }
    return json;
}

std::vector<Scene> read_scenes(const JsonNode& node, const World& world) {
    constexpr std::size_t most_megabytes = 1024;
    const auto& terrain = world.as<port::World>();
    node.allow_only({"objects", "list"});
    std::vector<port::Object> known;
    std::ranges::transform(optional_items(node, "objects"), std::back_inserter(known), read_object);
    std::vector<Scene> scenes;
    std::size_t bytes = 0;
    for (const JsonNode& item : node["list"].items()) {
        port::Scene scene = read_scene(item, known, terrain);
        bytes += loaded_size(port::WorldView(terrain, scene), scene);
        if (bytes >> 20U >= most_megabytes) {
            item.fail(fmt::format("the scenes up to this one are past the limit of {} MB of memory", most_megabytes));
        }
        scenes.push_back(Scene::of(std::move(scene)));
    }
    return scenes;
}

Json write_scenes(std::span<const Scene> scenes, const World& world) {
    const auto& terrain = world.as<port::World>();
    std::vector<const port::Object*> distinct;
    std::map<std::string_view, std::vector<std::size_t>> namesakes;
    const auto index_of = [&](const port::Object& object) {
        std::vector<std::size_t>& indices = namesakes[object.name];
        // The latest is the likeliest.
        const auto same = std::find_if(indices.rbegin(), indices.rend(),
                                       [&](std::size_t index) { return *distinct[index] == object; });
        if (same != indices.rend()) {
            return *same;
        }
        distinct.push_back(&object);
        return indices.emplace_back(distinct.size() - 1);
    };
    Json list = Json::array();
    for (const Scene& one : scenes) {
        const port::Scene& scene = scene_or_own(one, terrain);
        Json json{{"objects", json_list(scene.objects(), index_of)}};
        if (const port::WorldView view(terrain, scene); view.water_boxes() != terrain.water_boxes()) {
            json["water_boxes"] = water_json(view.water_boxes());
        }
        list.push_back(std::move(json));
    }
    return {{"objects", json_list(distinct, [](const port::Object* object) { return object_json(*object); })},
            {"list", std::move(list)}};
}

}  // namespace lockstep::games::sm64
