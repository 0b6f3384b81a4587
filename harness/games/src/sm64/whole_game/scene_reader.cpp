#include "scene_reader.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "sm64/machine/memory_map.hpp"

namespace lockstep::games::sm64 {
namespace {

/// Mario may point past the pool's end, at what has been unloaded. No modelled frame follows such a pointer, but a
/// start must name triangles that exist. So these places get one that nothing can meet, and the others have no area.
port::Object unloaded_surfaces(std::span<const std::size_t> places) {
    constexpr i16 under_every_floor = -20'000;
    port::Object object{.name = "unloaded",
                        .vertices = {{0, under_every_floor, 0}, {0, under_every_floor, 1}, {1, under_every_floor, 0}},
                        .triangles = std::vector<port::Triangle>(std::ranges::max(places) + 1)};
    for (const std::size_t place : places) {
        object.triangles[place].vertices = {0, 1, 2};
    }
    return object;
}

/// Says whether it differed.
bool keep_copy(std::vector<std::uint8_t>& copy, std::span<const std::uint8_t> bytes) {
    if (std::equal(copy.begin(), copy.end(), bytes.data(), bytes.data() + bytes.size())) {
        return false;
    }
    copy.assign(bytes.begin(), bytes.end());
    return true;
}

/// Whether `posed` gives just the triangles that `placed` has.
bool loads_as(const port::World& world, const port::Object& posed, const port::Object& placed) try {
    const auto is_same = [&](const port::Surface& surface, const port::Triangle& triangle) {
        const auto [a, b, c] = triangle.vertices;
        return surface.vertices == std::array{placed.vertices[a], placed.vertices[b], placed.vertices[c]} &&
               surface.type == triangle.type && surface.force == triangle.force;
    };
    return std::ranges::equal(port::Scene(world, {posed}).surfaces(), placed.triangles, is_same);
} catch (const std::invalid_argument&) {
    return false;
}

bool has_normals_of(const port::World& world, std::span<const std::uint8_t> pool) {
    constexpr std::size_t normal = 0x1C;
    using Words = std::array<u32, 3>;
    std::size_t at = normal;
    return std::ranges::all_of(world.surfaces(), [&](const port::Surface& loaded) {
        const Words in_pool{word_at(pool, at), word_at(pool, at + 4), word_at(pool, at + 8)};
        at += surface::size;
        return std::bit_cast<Words>(loaded.normal) == in_pool;
    });
}

bool was_loaded_with_other_rounding(const port::World& world, std::span<const std::uint8_t> pool) {
    using enum port::Rounding;
    if (has_normals_of(world, pool)) {
        return false;
    }
    port::Mesh mesh = world.mesh();
    mesh.variant.rounding = mesh.variant.rounding == nearest ? wii_vc : nearest;
    return has_normals_of(port::World(std::move(mesh), port::Lookup::cell_lists), pool);
}

}  // namespace

SceneReader::SceneReader(const GameConsole& console)
    : ram_(console.memory(), console.build()),
      objects_(console.memory(), console.build()),
      rounding_(console.rounding()) {}

void SceneReader::refresh_world(const std::string& level) {
    if (!keep_copy(level_surfaces_, ram_.level_surfaces()) && world_.data && world_.level == level &&
        world_.as<port::World>().terrain() == ram_.terrain()) {
        return;
    }
    world_ = {};
    solid_.reset();
    port::Mesh mesh = ram_.level();
    mesh.variant.rounding = rounding_;
    // Each frame is played once, which an index would not repay.
    world_ = World::of(port::World(std::move(mesh), port::Lookup::cell_lists));
    world_.level = level;
    has_other_rounding_ = was_loaded_with_other_rounding(world_.as<port::World>(), level_surfaces_);
}

/// The pool is the truth. Where an object's mesh and pose give the same, they stand for it, since a file can then keep
/// the mesh once however it moves.
std::vector<port::Object> SceneReader::objects_in_poses() const {
    std::vector<port::Object> objects = ram_.loaded_objects();
    for (port::Object& placed : objects) {
        std::optional<port::Object> posed = objects_.solid(ram_.object_at(placed.id));
        if (posed && loads_as(world_.as<port::World>(), *posed, placed)) {
            posed->name = placed.name;
            placed = std::move(*posed);
        }
    }
    return objects;
}

const Scene& SceneReader::scene(const port::Environment& environment) {
    if (!scene_.data || environment != environment_) {
        environment_ = environment;
        scene_ = Scene::of(solid_.value().with_water(water_).with_environment(environment));
    }
    return scene_;
}

void SceneReader::refresh(const std::string& level, std::span<const Value> remembered) try {
    refresh_world(level);
    const bool objects_changed = keep_copy(object_surfaces_, ram_.object_surfaces());
    const std::size_t loaded = (level_surfaces_.size() + object_surfaces_.size()) / surface::size;
    std::vector<std::size_t> unloaded;
    for (const Value place : remembered) {
        if (place >= 0 && as_unsigned(place) >= loaded) {
            unloaded.push_back(as_unsigned(place) - loaded);
        }
    }
    if (!solid_ || objects_changed || unloaded != unloaded_) {
        solid_.reset();
        scene_ = {};
        std::vector<port::Object> objects = objects_in_poses();
        if (!unloaded.empty()) {
            objects.push_back(unloaded_surfaces(unloaded));
        }
        solid_.emplace(world_.as<port::World>(), std::move(objects));
        unloaded_ = std::move(unloaded);
    }
    if (std::vector<port::WaterBox> water = ram_.water_boxes(); water != water_) {
        water_ = std::move(water);
        scene_ = {};
    }
} catch (const std::invalid_argument& refusal) {
    throw Error(fmt::format("the surfaces that the game has loaded make no sense: {}", refusal.what()));
}

}  // namespace lockstep::games::sm64
