#include <algorithm>

#include <fmt/format.h>

#include "model/error.hpp"
#include "sonic1/machine/binding.hpp"

namespace lockstep::games::sonic1 {
namespace {

/// Scrap Brain's third act is stored as Labyrinth's fourth, and Final Zone in its place.
constexpr auto acts = std::to_array<Act>({
    {"ghz1", green_hill, 0},  {"ghz2", green_hill, 1}, {"ghz3", green_hill, 2},  {"mz1", marble, 0},
    {"mz2", marble, 1},       {"mz3", marble, 2},      {"syz1", spring_yard, 0}, {"syz2", spring_yard, 1},
    {"syz3", spring_yard, 2}, {"lz1", labyrinth, 0},   {"lz2", labyrinth, 1},    {"lz3", labyrinth, 2},
    {"slz1", star_light, 0},  {"slz2", star_light, 1}, {"slz3", star_light, 2},  {"sbz1", scrap_brain, 0},
    {"sbz2", scrap_brain, 1}, {"sbz3", labyrinth, 3},  {"fz", scrap_brain, 2},
});

/// A world cannot hold such a byte.
bool names_no_chunk(u8 layout_byte) {
    return layout_byte != 0 && (chunk_named(layout_byte, false) == 0 || chunk_named(layout_byte, true) == 0);
}

/// Plane 0 is the foreground. The background goes into the same rows from column 64, where sensors can read it.
/// Returns the number of rows.
int read_plane(const Cartridge& cartridge, const Revision& revision, const Act& act, std::size_t plane,
               Terrain& terrain) {
    const std::size_t index = cartridge.long_at(data::layouts_pointer.in(revision));
    const std::size_t stored =
        index + as_unsigned(i64{as_signed(cartridge.word_at(index + 6 * act.slot() + 2 * plane))});
    const std::size_t width = cartridge.byte_at(stored) + 1U;
    const std::size_t height = cartridge.byte_at(stored + 1) + 1U;
    const std::size_t left = 64 * plane;
    if (left + width > terrain.layout[0].size() || height > terrain.layout.size()) {
        throw Error(fmt::format("the layout of {} at 0x{:X} is damaged: it claims {} by {} chunks", act.name, stored,
                                width, height));
    }
    for (std::size_t row = 0; row < height; ++row) {
        const auto bytes = cartridge.at(stored + 2 + row * width, width);
        if (const auto odd = std::ranges::find_if(bytes, names_no_chunk); odd != bytes.end()) {
            throw Error(fmt::format("the layout of {} at 0x{:X} is damaged: its byte 0x{:X} names no chunk", act.name,
                                    stored, *odd));
        }
        std::ranges::copy(bytes, &terrain.layout[row][left]);
    }
    return static_cast<int>(height);
}

World import_act(const Cartridge& cartridge, const Revision& revision, const ShapeTables& tables, const Act& act) {
    Terrain terrain;
    const int rows = read_plane(cartridge, revision, act, 0, terrain);
    // The game lowers the bottom bound as he goes. Here it lets him reach the whole layout from the start.
    const std::size_t bounds = data::bounds.in(revision) + 12 * act.slot();
    terrain.bounds = {.left = cartridge.word_at(bounds + 2),
                      .right = cartridge.word_at(bounds + 4),
                      .bottom = std::max(as_signed(cartridge.word_at(bounds + 8)), wrap<i16>(256 * rows - 224))};
    read_plane(cartridge, revision, act, 1, terrain);

    const u32 packed = cartridge.long_at(data::level_headers.in(revision) + 16U * act.zone + 8);
    read_chunks_and_shapes(unpack_kosinski(cartridge, packed, most_chunks_in_ram * sizeof(port::Chunk)), cartridge,
                           cartridge.long_at(data::block_shape_pointers.in(revision) + 4U * act.zone), tables, terrain);

    if (act.zone == labyrinth) {
        // In act 3 the water starts below the level and is raised later, so that act gets the level of its credits
        // demo.
        terrain.water_level =
            as_signed(cartridge.word_at(act.name == "lz3" ? data::credits_lamppost.in(revision) + 32
                                                          : data::water_levels.in(revision) + 2U * act.number));
    }
    if (act.zone == green_hill || act.zone == star_light) {
        const auto bytes = cartridge.at(data::special_chunks.in(revision) + 4U * act.zone, 4);
        terrain.special_chunks = port::SpecialChunks{bytes[0], bytes[1], {bytes[2], bytes[3]}};
    }
    World world = World::of(terrain);
    const std::size_t start = data::start_positions.in(revision) + 4 * act.slot();
    world.start = {{"x", as_signed(cartridge.word_at(start))}, {"y", as_signed(cartridge.word_at(start + 2))}};
    world.about = fmt::format("The terrain of {} from Sonic the Hedgehog {}. The act starts at x {}, y {}", act.name,
                              revision.name, world.start[0].value, world.start[1].value);
    world.level = act.name;
    return world;
}

}  // namespace

std::span<const Act> all_acts() {
    return acts;
}

void read_chunks_and_shapes(std::span<const u8> chunks, const Cartridge& cartridge, cpu::Address block_shapes,
                            const ShapeTables& tables, Terrain& terrain) {
    std::size_t highest_block = 0;
    for (std::size_t i = 0; i < chunks.size() / 2; ++i) {
        const auto cell = wrap<port::Cell>(chunks[2 * i] << 8U | chunks[2 * i + 1]);
        terrain.chunks[1 + i / 256][i / 16 % 16][i % 16] = cell;
        highest_block = std::max<std::size_t>(highest_block, cell & port::cell::block);
    }
    // Green Hill names more blocks than its table has. The game reads on into the next zone's, and so does this.
    std::ranges::copy(cartridge.at(block_shapes, highest_block + 1), terrain.block_shapes.begin());
    for (std::size_t number = 0; number < terrain.shapes.size(); ++number) {
        port::Shape& shape = terrain.shapes[number];
        shape.angle = cartridge.byte_at(tables.angles + number);
        std::ranges::copy(cartridge.at(tables.heights + 16 * number, 16), shape.heights.begin());
        std::ranges::copy(cartridge.at(tables.widths + 16 * number, 16), shape.widths.begin());
    }
}

void offer_acts(Rom& rom, const std::shared_ptr<const Cartridge>& cartridge, const Revision& revision,
                const ShapeTables& tables) {
    for (const Act& act : acts) {
        rom.levels.emplace_back(act.name);
    }
    rom.import_level = [cartridge, &revision, tables](std::size_t level) {
        return import_act(*cartridge, revision, tables, acts.at(level));
    };
}

}  // namespace lockstep::games::sonic1
