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

}  // namespace

void SceneReader::refresh_world(const GameRam& ram, const std::string& level) {
    if (!keep_copy(level_surfaces_, ram.level_surfaces()) && world_.data && world_.level == level &&
        world_.as<port::World>().terrain() == ram.terrain()) {
        return;
    }
    world_ = {};
    scene_ = {};
    // Each frame is played once, which an index would not repay.
    world_ = World::of(port::World(ram.level(), port::Lookup::cell_lists));
    world_.level = level;
}

void SceneReader::refresh(const GameRam& ram, const std::string& level, std::span<const Value> remembered) try {
    refresh_world(ram, level);
    const bool objects_changed = keep_copy(object_surfaces_, ram.object_surfaces());
    const std::size_t loaded = (level_surfaces_.size() + object_surfaces_.size()) / surface::size;
    std::vector<std::size_t> unloaded;
    for (const Value place : remembered) {
        if (place >= 0 && as_unsigned(place) >= loaded) {
            unloaded.push_back(as_unsigned(place) - loaded);
        }
    }
    std::vector<port::WaterBox> water = ram.water_boxes();
    if (!scene_.data || objects_changed || unloaded != unloaded_) {
        scene_ = {};
        std::vector<port::Object> objects = ram.loaded_objects();
        if (!unloaded.empty()) {
            objects.push_back(unloaded_surfaces(unloaded));
        }
        scene_ = Scene::of(port::Scene(world_.as<port::World>(), std::move(objects)).with_water(water));
    } else if (water != water_) {
        scene_ = Scene::of(scene_.as<port::Scene>().with_water(water));
    }
    unloaded_ = std::move(unloaded);
    water_ = std::move(water);
} catch (const std::invalid_argument& refusal) {
    throw Error(fmt::format("the surfaces that the game has loaded make no sense: {}", refusal.what()));
}

}  // namespace lockstep::games::sm64
