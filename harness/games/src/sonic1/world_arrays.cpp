#include <algorithm>

#include "sonic1/game.hpp"
#include "world_array.hpp"

namespace lockstep::games::sonic1 {

std::vector<WorldArray> scene_arrays(const World& world, const Scene& scene) {
    const auto [terrain, limits] = surroundings_of(world, scene);
    const port::Bounds& bounds = limits.bounds;
    std::vector<i16> water_level;
    if (limits.water_level) {
        water_level = {*limits.water_level};
    }
    return {world_array("bounds", row_of(bounds.left, bounds.right, bounds.bottom, bounds.screen_locked)),
            world_array("water_level", water_level), world_array("layout", terrain->layout),
            world_array("chunks", terrain->chunks)};
}

std::vector<WorldArray> world_arrays(const World& world) {
    const auto& terrain = world.as<Terrain>();
    std::vector<u8> special_chunks;
    if (const auto& special = terrain.special_chunks) {
        special_chunks = {special->loop, special->loop_air_reset, special->tunnels[0], special->tunnels[1]};
    }
    std::vector<WorldArray> arrays = scene_arrays(world, {});
    arrays.insert(arrays.end(),
                  {world_array("special_chunks", special_chunks), world_array("block_shapes", terrain.block_shapes),
                   world_array("angles", terrain.shapes, &port::Shape::angle),
                   world_array("heights", terrain.shapes, &port::Shape::heights),
                   world_array("widths", terrain.shapes, &port::Shape::widths)});
    return arrays;
}

}  // namespace lockstep::games::sonic1
