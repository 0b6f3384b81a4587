#include "formats/world_file.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include <fmt/format.h>

#include "sm64/game.hpp"
#include "sm64/keys.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr std::size_t most_poses = 100'000;

void read_path(const JsonNode& node, port::Object& object) {
    const bool is_steady = node.find("velocity") || node.find("angular_velocity");
    if (is_steady) {
        Keyed<port::Motion>::take(node, object.path.emplace().motion);
    }
    if (const auto poses = node.find("poses")) {
        if (is_steady) {
            poses->fail("an object has either poses or velocities, since its poses say how fast it moves");
        }
        std::vector<port::Pose>& list = object.path.emplace().poses;
        for (const JsonNode& pose : poses->items(1, most_poses)) {
            Keyed<port::Pose>::read(pose, list.emplace_back(object.pose));
        }
        object.pose = list.front();
        Keyed<port::Pose>::take(node, object.pose);
    }
}

/// Mario knows what carries him by its id alone.
void check_carriers(const port::Mesh& mesh, const std::vector<JsonNode>& nodes) {
    std::map<std::size_t, std::size_t> first_with;
    for (std::size_t i = 0; i < mesh.objects.size(); ++i) {
        const port::Object& object = mesh.objects[i];
        const std::size_t id = object.id == port::no_object ? i : as_unsigned(object.id);
        const port::Object& first = mesh.objects[first_with.try_emplace(id, i).first->second];
        if (&first != &object && (first.path || object.path)) {
            nodes[i].fail(fmt::format("{} also has the id {}, and one of the two moves", first.name, id));
        }
        if (object.path && id >= most_object_ids) {
            nodes[i].fail(fmt::format("it moves and is not among the first {}, so it needs an id", most_object_ids));
        }
        if (object.path && std::ranges::count(mesh.environment.platforms, id, &port::Platform::id) != 0) {
            nodes[i].fail(fmt::format("it moves, but one of the world's platforms has its id, {}", id));
        }
    }
}

Json object_json(const port::Object& object) {
    Json json = Listed<port::Object>::write(object, 0);
    if (object.path && object.path->poses.empty()) {
        json.update(Keyed<port::Motion>::all(object.path->motion));
    } else if (object.path) {
        json["poses"] = json_list(
            object.path->poses, [&](const port::Pose& pose) { return Keyed<port::Pose>::changes(object.pose, pose); });
    }
    return json;
}

}  // namespace

World read_world(const JsonNode& root) {
    KeyNames known = Keyed<port::Environment>::names();
    known.insert(known.begin(), {"terrain", "vertices", "triangles", "water_boxes", "dynamic", "objects", "variant"});
    allow_world_keys(root, known);
    port::Mesh mesh;
    if (const auto terrain = root.find("terrain")) {
        mesh.terrain = port::Terrain{terrain->integer<u8>(0, static_cast<u8>(port::Terrain::slide))};
    }
    mesh.vertices = read_vertices(root["vertices"]);
    mesh.triangles = read_triangles(root["triangles"], mesh.vertices.size());
    if (const auto water = root.find("water_boxes")) {
        mesh.water_boxes = read_water_boxes(*water);
    }
    for (const JsonNode& node : optional_items(root, "dynamic")) {
        mesh.triangles[read_index(node, mesh.triangles.size(), "triangles")].dynamic = true;
    }
    const std::vector<JsonNode> objects = optional_items(root, "objects");
    mesh.objects = Listed<port::Object>::read(objects, {"velocity", "angular_velocity", "poses"});
    Listed<port::Object>::check_distinct(mesh.objects, objects);
    for (std::size_t i = 0; i < objects.size(); ++i) {
        read_path(objects[i], mesh.objects[i]);
    }
    Keyed<port::Environment>::take(root, mesh.environment);
    check_carriers(mesh, objects);
    if (const auto variant = root.find("variant")) {
        Keyed<port::Variant>::read(*variant, mesh.variant);
    }
    try {
        return World::of(port::World(std::move(mesh)));
    } catch (const std::invalid_argument& refusal) {
        root.fail(refusal.what());
    }
}

World with_variant(const World& world, const JsonNode& variant) {
    port::Mesh mesh = world.as<port::World>().mesh();
    Keyed<port::Variant>::read(variant, mesh.variant);
    if (mesh.variant == world.as<port::World>().variant()) {
        return world;
    }
    World other = world;
    other.data = World::of(port::World(std::move(mesh))).data;
    other.path.clear();  // What is saved from here on needs a world of its own.
    return other;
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
    if (mesh.variant != port::Variant{}) {
        json["variant"] = Keyed<port::Variant>::changes({}, mesh.variant);
    }
    json["vertices"] = vertices_json(mesh.vertices);
    json["triangles"] = triangles_json(mesh.triangles);
    json["water_boxes"] = water_json(mesh.water_boxes);
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        if (mesh.triangles[i].dynamic) {
            json["dynamic"].push_back(i);
        }
    }
    if (!mesh.objects.empty()) {
        json["objects"] = json_list(mesh.objects, object_json);
    }
    json.update(Keyed<port::Environment>::changes({}, mesh.environment));
    return json;
}

}  // namespace lockstep::games::sm64
