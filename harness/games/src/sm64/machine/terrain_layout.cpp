#include "terrain_layout.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "model/error.hpp"
#include "object_layout.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::Mesh;
using port::SurfaceType;
using port::Triangle;
using Terrain = port::World;

constexpr std::size_t most_surfaces = 2300;
constexpr std::size_t most_nodes = 7000;
constexpr std::size_t most_surfaces_with_objects = 6000;
constexpr std::size_t most_nodes_with_objects = 24000;
static_assert(workspace::surface_pool + most_surfaces_with_objects * surface::size <= workspace::node_pool);
static_assert(workspace::node_pool + most_nodes_with_objects * 8 <= workspace::pools.at + workspace::pools.size);
constexpr std::size_t most_water_boxes = 20;
constexpr std::size_t most_objects = 240;
constexpr std::size_t most_object_vertices = 200;       // They are posed into an array on the stack.
constexpr std::uint64_t loader_budget = 1'000'000'000;  // Sorted insertion is quadratic.

constexpr cpu::Address absent_surfaces = 0x40000000;  // No memory is mapped there.

// Words of the terrain data that are commands rather than surface types.
constexpr i16 vertex_list = 0x40;
constexpr i16 end_of_triangles = 0x41;
constexpr i16 end_of_terrain = 0x42;
constexpr i16 water_box_list = 0x44;
constexpr i16 last_command = 0x64;
constexpr i16 first_label = 0x100;  // From here on, no type means anything to a loader.

void require_room(std::size_t count, std::size_t most, std::string_view what) {
    if (count > most) {
        throw Error(
            fmt::format("the world has {} {}, and the game's machine code holds at most {}", count, what, most));
    }
}

void require_room(const Terrain& terrain, const port::Scene& scene) {
    require_room(terrain.mesh().triangles.size(), most_surfaces, "triangles");
    require_room(terrain.mesh().triangles.size() + scene.surfaces().size(), most_surfaces_with_objects,
                 "triangles, with those of its objects");
    require_room(scene.objects().size(), most_objects, "objects");
    for (const port::Object& solid : scene.objects()) {
        require_room(as_unsigned(solid.id + 1), most_objects, "ids of objects");
        require_room(solid.vertices.size(), most_object_vertices, "vertices in the object " + solid.name);
    }
    const port::WorldView view(terrain, scene);
    require_room(view.water_boxes().size(), most_water_boxes, "water boxes");
    const std::size_t level_nodes = view.partition(port::Owner::level).entries.size();
    require_room(level_nodes, most_nodes, "entries in the lists of its grid");
    require_room(level_nodes + view.partition(port::Owner::objects).entries.size(), most_nodes_with_objects,
                 "entries in the lists of its grid, with those of its objects");
}

std::vector<i16> corners_of(const Mesh& mesh, const Triangle& triangle) {
    std::vector<i16> words;
    for (const u32 index : triangle.vertices) {
        const auto& vertex = mesh.vertices[index];
        words.insert(words.end(), {vertex.x, vertex.y, vertex.z});
    }
    return words;
}

/// A type that would read as a command is loaded as plain, and put right afterwards.
i16 loadable_type(const Triangle& triangle) {
    const auto type = static_cast<i16>(triangle.type);
    return type >= vertex_list && type <= last_command ? i16{0} : type;
}

/// Each triangle has its own three vertices, since the loader's 16-bit indices reach only 10922.
std::vector<i16> terrain_words(const Mesh& mesh) {
    std::vector<i16> words{vertex_list, wrap<i16>(3 * mesh.triangles.size())};
    for (const Triangle& triangle : mesh.triangles) {
        const std::vector<i16> corners = corners_of(mesh, triangle);
        words.insert(words.end(), corners.begin(), corners.end());
    }
    int first = 0;
    for (const Triangle& triangle : mesh.triangles) {
        words.insert(words.end(),
                     {loadable_type(triangle), 1, wrap<i16>(first), wrap<i16>(first + 1), wrap<i16>(first + 2)});
        if (carries_force(triangle.type)) {
            words.push_back(triangle.force);
        }
        first += 3;
    }
    words.push_back(end_of_triangles);
    if (!mesh.water_boxes.empty()) {
        words.insert(words.end(), {water_box_list, wrap<i16>(mesh.water_boxes.size())});
        for (const auto& box : mesh.water_boxes) {
            words.insert(words.end(), {box.id, box.x1, box.z1, box.x2, box.z2, box.y});
        }
    }
    words.push_back(end_of_terrain);
    return words;
}

/// Where the vertices end up is under test, so a triangle is known again by a label in place of its type.
std::vector<i16> object_words(const port::Object& solid) {
    std::vector<i16> words{vertex_list, wrap<i16>(solid.vertices.size())};
    for (const auto& vertex : solid.vertices) {
        words.insert(words.end(), {vertex.x, vertex.y, vertex.z});
    }
    i16 label = first_label;
    for (const Triangle& triangle : solid.triangles) {
        const auto [a, b, c] = triangle.vertices;
        words.insert(words.end(), {label++, 1, wrap<i16>(a), wrap<i16>(b), wrap<i16>(c)});
    }
    words.push_back(end_of_triangles);
    return words;
}

void write_words(cpu::Memory& memory, cpu::Address at, std::span<const i16> words) {
    for (const i16 word : words) {
        memory.write(at, word);
        at += 2;
    }
}

bool is_surface_of(const cpu::Memory& memory, cpu::Address at, const Mesh& mesh, const Triangle& triangle) {
    cpu::Address next = at + surface::vertices;
    for (const i16 word : corners_of(mesh, triangle)) {
        if (memory.read<i16>(next) != word) {
            return false;
        }
        next += 2;
    }
    return memory.read<i16>(at + surface::type) == loadable_type(triangle) &&
           (!carries_force(triangle.type) || memory.read<i16>(at + surface::force) == triangle.force);
}

cpu::Address in_pool(std::size_t place) {
    return workspace::surface_pool + static_cast<cpu::Address>(place) * surface::size;
}

/// Leaves it as a behaviour would that has just set its pose. The loader then measures its distance from Mario's
/// object.
void write_object(cpu::Memory& memory, const port::Object& solid, cpu::Address words) {
    constexpr float not_measured_yet = 19'000;
    constexpr cpu::Address at = workspace::solid_object;
    const port::Pose& pose = solid.pose;
    clear_object(memory, at);
    write_vector(memory, at + object::pos, pose.position);
    write_vector(memory, at + object::scale, pose.scale);
    write_angles(memory, at + object::face_angles, pose.pitch, pose.yaw, pose.roll);
    write_float(memory, at + object::distance_to_mario, not_measured_yet);
    write_float(memory, at + object::collision_distance, solid.collision_distance);
    memory.write(at + object::collision_words, words);
}

}  // namespace

bool carries_force(SurfaceType type) {
    constexpr std::array types{0x04, 0x0E, 0x24, 0x25, 0x27, 0x2C, 0x2D};
    return std::ranges::find(types, static_cast<int>(type)) != types.end();
}

TerrainLayout::TerrainLayout(Console& console, const Symbols& symbols)
    : calls_(console), scene_(console.world.as<Terrain>().scene()) {
    const auto& terrain = console.world.as<Terrain>();
    require_room(terrain, scene_);
    add_level(console, symbols, terrain.mesh());
    if (const auto& mario = terrain.mario()) {
        write_vector(console.memory(), workspace::object + object::pos, *mario);
    }
    add_objects(console, symbols);
}

std::size_t TerrainLayout::run_loader(Console& console, const Symbols& symbols, std::string_view routine,
                                      std::string_view what, std::size_t triangles) const {
    const cpu::Result result =
        calls_.run(console, symbols.at(routine), {0, workspace::terrain_words, 0, 0},
                   std::min<std::uint64_t>(loader_budget, cpu::default_budget * (1 + triangles)));
    const Outcome outcome = outcome_of(result, console.machine.architecture());
    if (!outcome.completed()) {
        throw Error(fmt::format("the {} loader does not return ({}: {})", what, outcome.exit, outcome.cause));
    }
    return console.memory().read<u32>(symbols.at("gSurfacesAllocated"));
}

void TerrainLayout::clear_objects(Console& console, const Symbols& symbols) const {
    required_symbol(symbols, "clear_dynamic_surfaces", "the world has objects");
    run_loader(console, symbols, "clear_dynamic_surfaces", "object", 0);
}

std::size_t TerrainLayout::load_object(Console& console, const Symbols& symbols, const port::Object& solid,
                                       std::size_t place) const {
    console.memory().write(symbols.at("gSurfacesAllocated"), wrap<u32>(place));
    console.memory().write(symbols.at("gCurrentObject"), workspace::solid_object);
    const std::size_t loaded =
        run_loader(console, symbols, "load_object_collision_model", "object", place + solid.triangles.size());
    console.memory().write(symbols.at("gCurrentObject"), workspace::object);
    return loaded;
}

void TerrainLayout::set_scene(Console& console, const Symbols& symbols, const port::Scene& scene) {
    const auto& terrain = console.world.as<Terrain>();
    require_room(terrain, scene);
    clear_objects(console, symbols);
    scene_ = scene;
    pointers_.resize(terrain.mesh().triangles.size());
    triangles_.resize(level_places_);
    add_objects(console, symbols);
}

void TerrainLayout::add_level(Console& console, const Symbols& symbols, const Mesh& mesh) {
    cpu::Memory& memory = console.memory();
    const std::vector<i16> words = terrain_words(mesh);
    write_words(memory, workspace::terrain_words, words);
    free_words_ = workspace::terrain_words + 2 * wrap<u32>(words.size());
    memory.write(symbols.at("sSurfacePool"), workspace::surface_pool);
    memory.write(symbols.at("sSurfaceNodePool"), workspace::node_pool);
    const std::size_t loaded = run_loader(console, symbols, "load_area_terrain", "terrain", mesh.triangles.size());

    // The loader drops triangles without area. Its surfaces are matched to ours by content, not by the port's opinion.
    for (const Triangle& triangle : mesh.triangles) {
        const cpu::Address at = in_pool(triangles_.size());
        pointers_.push_back(0);
        if (triangles_.size() < loaded && is_surface_of(memory, at, mesh, triangle)) {
            take_next_place(pointers_.size() - 1);
            memory.write(at + surface::type, static_cast<i16>(triangle.type));
            memory.bytes(at + surface::flags, 1)[0] |= triangle.dynamic ? surface::belongs_to_object : 0;
        }
    }
    if (triangles_.size() != loaded) {
        throw Error("the terrain loader does not make the original's surfaces from the original's terrain format");
    }
    level_places_ = loaded;
}

void TerrainLayout::add_objects(Console& console, const Symbols& symbols) {
    cpu::Address is_loaded = workspace::objects_loaded;
    for (const port::Object& solid : scene_.objects()) {
        add_object(console, symbols, solid);
        console.memory().write(is_loaded++, u8{1});
    }
}

void TerrainLayout::add_object(Console& console, const Symbols& symbols, const port::Object& solid) {
    required_symbol(symbols, "load_object_collision_model", "the world has objects");
    required_symbol(symbols, "obj_build_transform_from_pos_and_angle", "the world has objects");
    cpu::Memory& memory = console.memory();
    write_object(memory, solid, free_words_);
    write_words(memory, free_words_, object_words(solid));
    if (!console.world.as<Terrain>().mario()) {
        write_float(memory, workspace::solid_object + object::distance_to_mario, 0);
        write_float(memory, workspace::solid_object + object::collision_distance, port::default_collision_distance);
    }
    const std::size_t loaded = load_object(console, symbols, solid, triangles_.size());
    const std::size_t first_triangle = pointers_.size();
    pointers_.resize(first_triangle + solid.triangles.size());
    for (std::size_t i = 0; i < solid.triangles.size() && triangles_.size() < loaded; ++i) {
        if (memory.read<i16>(in_pool(triangles_.size()) + surface::type) == wrap<i16>(first_label + i)) {
            take_next_place(first_triangle + i);
        }
    }
    if (triangles_.size() != loaded) {
        throw Error("the object loader does not make the original's surfaces from the original's format");
    }
    // Mario may remember a triangle from a pose in which it had an area.
    for (std::size_t triangle = first_triangle; triangle < pointers_.size(); ++triangle) {
        if (pointers_[triangle] == 0) {
            take_next_place(triangle);
            std::ranges::fill(memory.bytes(pointers_[triangle], surface::size), 0);
        }
    }
    restore_types(memory, solid, first_triangle);
}

/// In place of the labels of `object_words`, and of the one object through which all are loaded.
void TerrainLayout::restore_types(cpu::Memory& memory, const port::Object& solid, std::size_t first_triangle) const {
    const Value id = solid.id != port::no_object ? solid.id : &solid - scene_.objects().data();
    for (const Triangle& triangle : solid.triangles) {
        const cpu::Address at = pointers_[first_triangle++];
        memory.write(at + surface::owner, object_with_id(id));
        memory.write(at + surface::type, static_cast<i16>(triangle.type));
        memory.write(at + surface::force, carries_force(triangle.type) ? triangle.force : i16{0});
    }
}

// The game makes all the objects' surfaces anew on every frame, which costs many times what Mario does. Within a
// scene they stand still, so the loader is asked about each without its mesh, and the lists are made again only if an
// answer changed.
cpu::Result TerrainLayout::update_objects(Console& console, const Symbols& symbols) const {
    const auto& objects = scene_.objects();
    if (objects.empty()) {
        return {};
    }
    cpu::Memory& memory = console.memory();
    write_words(memory, free_words_, object_words({}));
    bool changed = false;
    for (u32 i = 0; i < objects.size(); ++i) {
        write_object(memory, objects[i], free_words_);
        memory.write(symbols.at("gCurrentObject"), workspace::solid_object);
        cpu::Result result = calls_.run(console, symbols.at("load_object_collision_model"), {}, cpu::default_budget);
        memory.write(symbols.at("gCurrentObject"), workspace::object);
        if (result.stop != cpu::Stop::returned) {
            return result;
        }
        // Only an object that it loads is given a matrix.
        const u8 loaded = memory.read<u32>(workspace::solid_object + object::throw_matrix) != 0 ? 1 : 0;
        changed |= std::exchange(memory.bytes(workspace::objects_loaded + i, 1)[0], loaded) != loaded;
    }
    if (!changed) {
        return {};
    }
    clear_objects(console, symbols);
    std::size_t earlier = 0;  // Triangles, of other objects.
    for (const port::Object& solid : objects) {
        write_object(memory, solid, free_words_);
        write_words(memory, free_words_, object_words(solid));
        load_object(console, symbols, solid, level_places_ + earlier);
        restore_types(memory, solid, console.world.as<Terrain>().mesh().triangles.size() + earlier);
        earlier += solid.triangles.size();
    }
    return {};
}

void TerrainLayout::take_next_place(std::size_t triangle) {
    pointers_[triangle] = in_pool(triangles_.size());
    triangles_.push_back(static_cast<Value>(triangle));
}

cpu::Address TerrainLayout::pointer_to(Value triangle) const {
    if (triangle < 0) {
        return 0;
    }
    const std::size_t index = as_unsigned(triangle);
    return index < pointers_.size() ? pointers_[index] : absent_surfaces + wrap<u32>(index) * surface::size;
}

Value TerrainLayout::triangle_at(cpu::Address pointer) const {
    if (pointer == 0) {
        return port::no_surface;
    }
    if (const u32 index = (pointer - absent_surfaces) / surface::size;
        index < Terrain::max_triangles && pointer == pointer_to(index)) {
        return index;
    }
    const std::size_t place = (pointer - workspace::surface_pool) / surface::size;
    return place < triangles_.size() && pointer == in_pool(place) ? triangles_[place] : unknown_surface;
}

}  // namespace lockstep::games::sm64
