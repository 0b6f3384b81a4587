// Entering a cavern.
#include <algorithm>
#include <array>

#include "lockstep/manic_miner/step.hpp"
#include "manic_miner/frame.hpp"

namespace lockstep::manic_miner {
namespace {

constexpr std::size_t tile_bytes = 8 * (1 + cell_height);
using TileMemory = std::array<u8, tile_bytes + cell_height>;

Willy on_entering(const WillyStart& willy) {
    return {.cell_x = willy.cell_x,
            .cell_y = willy.cell_y.value_or(wrap<u8>(willy.y / cell_height)),
            .y = willy.y,
            .anim = willy.anim,
            .facing = willy.facing,
            .moving = willy.moving,
            .airborne = willy.airborne,
            .jump_counter = willy.jump_counter};
}

/// The eight tiles laid end to end, and the eight variables that follow them in memory.
TileMemory tile_memory(const World& world) {
    const Tiles& tiles = world.tiles;
    TileMemory memory{};
    u8* next = memory.data();
    for (const Tile& tile : {tiles.background, tiles.floor, tiles.crumbling, tiles.wall, tiles.conveyor, tiles.nasty1,
                             tiles.nasty2, tiles.extra}) {
        *next++ = tile.attribute;
        next = std::copy(tile.pixels.begin(), tile.pixels.end(), next);
    }
    const Willy willy = on_entering(world.willy);
    const Address address = attribute_address(cell_of(willy));
    const CellPixels variables{wrap<u8>(2 * willy.y),
                               willy.anim,
                               wrap<u8>(static_cast<u8>(willy.facing) + (willy.moving ? 2 : 0)),
                               willy.airborne,
                               wrap<u8>(address),
                               page_of(address),
                               willy.jump_counter,
                               static_cast<u8>(world.conveyor.direction)};
    std::copy(variables.begin(), variables.end(), next);
    return memory;
}

/// The search for the attribute does not skip pixel lines, so a cell can borrow parts of other tiles. With no match at
/// all it is drawn with Willy's variables. Follows 35468.
CellPixels find_pixels(const TileMemory& memory, u8 attribute) {
    const u8* const match = std::find(memory.data(), &memory[tile_bytes - 1], attribute);
    CellPixels pixels{};
    std::copy_n(match + 1, cell_height, pixels.begin());
    return pixels;
}

/// Follows 35445.
Screen draw_cavern(const World& world) {
    const TileMemory memory = tile_memory(world);
    Screen screen{.attributes = world.attributes};
    for (Cell cell = 0; cell < cell_count; ++cell) {
        const CellPixels pixels = find_pixels(memory, world.attributes[cell]);
        std::copy(pixels.begin(), pixels.end(), pixels_of(screen, cell).begin());
    }
    if (world.cavern_number == cavern::with_picture) {
        for (std::size_t line = 0; line < world.picture.size(); ++line) {
            for (std::size_t column = 0; column < columns; ++column) {
                screen.pixels[column * lines + line] = world.picture[line][column];
            }
        }
    }
    return screen;
}

}  // namespace

CellPixels pixels_for(const World& world, u8 attribute) {
    return find_pixels(tile_memory(world), attribute);
}

/// Follows 34449.
State start(const World& world) {
    State state{
        .willy = on_entering(world.willy),
        .air = world.air,
        .clock = world.clock,
        .portal_open = bit_is_set(world.portal.attribute, 7),
        .special_state = world.special_state,
        .special_y = world.special_y,
        .lasting = draw_cavern(world),
    };
    set_items_mask(state, world, 0xFF);
    for (std::size_t slot = 0; slot < guardian_slots; ++slot) {
        state.horizontal[slot] = world.horizontal_guardians[slot].value_or(HorizontalGuardian{}).start;
        state.vertical[slot] = world.vertical_guardians[slot].value_or(VerticalGuardian{}).start;
    }
    if (const auto& second = world.horizontal_guardians[1]) {
        state.second_guardian_end = right_end(*second);
    }
    return state;
}

}  // namespace lockstep::manic_miner
