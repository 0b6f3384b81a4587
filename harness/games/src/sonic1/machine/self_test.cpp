#include <fmt/format.h>

#include "machine_code.hpp"
#include "model/error.hpp"
#include "sonic1/game.hpp"
#include "sonic1/machine/rom.hpp"

namespace lockstep::games::sonic1 {
namespace {

/// One solid cell. No index on the way to it is small or like another, so another stride or mask misses it.
constexpr u16 cell_x = 37 * 256 + 11 * 16;
constexpr u16 cell_y = 5 * 256 + 6 * 16;
constexpr port::Angle cell_angle = 0xDA;

World world_with_extents(i8 height, i8 width) {
    Terrain terrain;
    terrain.layout[cell_y / 256][cell_x / 256] = 71;
    terrain.chunks[71][cell_y / 16 % 16][cell_x / 16 % 16] = 0x2A5 | port::cell::solid_top;
    terrain.block_shapes[0x2A5] = 201;
    terrain.shapes[201].angle = cell_angle;
    terrain.shapes[201].heights.fill(height);
    terrain.shapes[201].widths.fill(width);
    return World::of(terrain);
}

/// Looks into the cell from its top left pixel, and returns the distance.
Value sense(const Rom& rom, std::string_view routine, const World& world) {
    const TrialCall after(rom, "sonic1", routine, world, {{"sensor_x", cell_x}, {"sensor_y", cell_y}});
    if (after["sensor1_angle"] != cell_angle) {
        throw Error(
            fmt::format("{} found the angle {} where there is one of {}", routine, after["sensor1_angle"], cell_angle));
    }
    return after["distance"];
}

}  // namespace

void self_test(const Rom& rom) try {
    // Only the change in distance is checked. A hack may measure differently, and `verify` is there to show that.
    for (const auto& [name, growth] : {std::pair{"find_floor", 7}, std::pair{"find_wall", 4}}) {
        const Value far = sense(rom, name, world_with_extents(3, 5));
        const Value near = sense(rom, name, world_with_extents(10, 9));
        if (far - near != growth) {
            throw Error(fmt::format("{} saw a shape grow by {} px when it grew by {}", name, far - near, growth));
        }
    }
} catch (const Error& error) {
    throw Error(fmt::format("a modified build that does not keep the original's terrain format: in a test world, {}",
                            error.what()));
}

}  // namespace lockstep::games::sonic1
