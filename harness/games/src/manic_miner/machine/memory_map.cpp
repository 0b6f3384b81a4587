#include "manic_miner/machine/memory_map.hpp"

#include <algorithm>
#include <initializer_list>

namespace lockstep::games::manic_miner {
namespace {

/// Appends the game's records to memory.
class Writer {
public:
    Writer(Ram ram, cpu::Address address) : ram_(ram), next_(address) {}

    Writer& bytes(std::initializer_list<std::size_t> values) {
        for (const std::size_t value : values) {
            ram_[next_++] = wrap<u8>(value);
        }
        return *this;
    }

    Writer& word(std::size_t value) { return bytes({value, value >> 8U}); }

    /// The address of a cell's attribute, and the page of its pixels.
    Writer& cell(std::size_t x, std::size_t y, port::PageShift shift) {
        return word(attribute_address(cell_at(x, y), shift.attribute))
            .bytes({pixel_address(cell_at(x, y), shift.pixels) / 256U});
    }

    void pixels(const port::CellPixels& lines) {
        for (const u8 line : lines) {
            bytes({line});
        }
    }

    void sprites(std::span<const port::Sprite> sprites) {
        for (const port::Sprite& sprite : sprites) {
            for (const std::size_t line : sprite) {
                bytes({line >> 8U, line});
            }
        }
    }

private:
    Ram ram_;
    cpu::Address next_;
};

/// Empty slots are skipped by the game, as collected items are.
void write_lists(const Cavern& cavern, Ram ram) {
    Writer items(ram, at::items);
    for (const auto& slot : cavern.items) {
        const port::Placed item = slot.value_or(port::Placed{});
        items.bytes({item.attribute}).cell(item.x, item.y, item.page_shift).bytes({0});
    }
    items.bytes({end_of_list});

    Writer horizontal(ram, at::horizontal_guardians);
    for (const auto& slot : cavern.horizontal_guardians) {
        const port::HorizontalGuardian guardian = slot.value_or(port::HorizontalGuardian{});
        const auto [x, y, frame] = guardian.start;
        horizontal.bytes({guardian.attribute + (guardian.slow ? 128U : 0U)})
            .cell(x, y, guardian.page_shift)
            .bytes({frame, cell_at(guardian.min_x, guardian.min_y.value_or(y)),
                    cell_at(guardian.max_x, guardian.max_y.value_or(y))});
    }
    horizontal.bytes({end_of_list});

    Writer vertical(ram, at::vertical_guardians);
    for (const auto& guardian : cavern.vertical_guardians) {
        if (guardian) {
            const auto [x, y, frame, dy] = guardian->start;
            vertical.bytes({guardian->attribute, frame, y, x, as_unsigned(dy), guardian->min_y, guardian->max_y});
        }
    }
    vertical.bytes({end_of_list});
}

}  // namespace

port::Screen read_lasting_screen(ConstRam ram) {
    port::Screen screen;
    std::copy_n(&ram[at::lasting_attributes], port::cell_count, screen.attributes.begin());
    for (std::size_t cell = 0; cell < port::cell_count; ++cell) {
#pragma GCC unroll 8
        for (std::size_t line = 0; line < port::cell_height; ++line) {
            screen.pixels[top_of(cell) + line] = ram[at::lasting_pixels + pixel_offset(cell) + 256 * line];
        }
    }
    return screen;
}

void write_lasting_screen(const port::Screen& screen, Ram ram) {
    std::ranges::copy(screen.attributes, &ram[at::lasting_attributes]);
    for (std::size_t cell = 0; cell < port::cell_count; ++cell) {
#pragma GCC unroll 8
        for (std::size_t line = 0; line < port::cell_height; ++line) {
            ram[at::lasting_pixels + pixel_offset(cell) + 256 * line] = screen.pixels[top_of(cell) + line];
        }
    }
}

void write_variables(const Cavern& cavern, Ram ram) {
    std::fill_n(&ram[at::variables], variables_size, 0);
    Writer tiles(ram, at::tiles);
    for (const TileKind& kind : tile_kinds) {
        const port::Tile& tile = cavern.tiles.*kind.tile;
        tiles.bytes({tile.attribute}).pixels(tile.pixels);
    }
    const port::WillyStart& willy = cavern.willy;
    Writer(ram, at::doubled_y)
        .bytes({willy.y * std::size_t{2}, willy.anim, static_cast<u8>(willy.facing) + (willy.moving ? 2U : 0U),
                willy.airborne})
        .word(attribute_address(cell_at(willy.cell_x, willy.cell_y.value_or(willy.y / port::cell_height))))
        .bytes({willy.jump_counter});
    const port::Conveyor& conveyor = cavern.conveyor;
    Writer(ram, at::conveyor)
        .bytes({static_cast<u8>(conveyor.direction)})
        .word(pixel_address(cell_at(conveyor.x, conveyor.y), conveyor.pixel_page_shift) + to_lasting_pixels)
        .bytes({conveyor.length});
    const std::size_t portal = cell_at(cavern.portal.x, cavern.portal.y);
    Writer(ram, at::portal_attribute).bytes({cavern.portal.attribute}).sprites({&cavern.portal_sprite, 1});
    Writer(ram, at::portal_cell)
        .word(attribute_address(portal, cavern.portal.page_shift.attribute))
        .word(cavern.portal_pixel_address.value_or(pixel_address(portal)));
    Writer(ram, at::special_state).bytes({cavern.special_state, cavern.special_y});
    Writer(ram, at::item_pixels).pixels(cavern.item_pixels);
    ram[at::air] = cavern.air;
    ram[at::clock] = cavern.clock;
    write_lists(cavern, ram);
    if (cavern.cavern_number == port::cavern::eugene) {
        Writer(ram, at::eugene_sprite).sprites({&cavern.eugene_sprite, 1});
    }
    Writer(ram, at::guardian_sprites).sprites(cavern.guardian_sprites);
    Writer(ram, at::willy_sprites).sprites(cavern.willy_sprites);
    ram[at::cavern_number] = cavern.cavern_number;
}

void store_cavern(const Cavern& cavern, Ram ram) {
    write_variables(cavern, ram);
    u8* const second_half = std::ranges::copy(cavern.attributes, &ram[cavern_address(cavern.cavern_number)]).out;
    std::copy_n(&ram[at::variables], variables_size, second_half);
    std::fill_n(&ram[at::variables], variables_size, 0);
    for (std::size_t line = 0; line < cavern.picture.size(); ++line) {
        std::ranges::copy(cavern.picture[line], &ram[at::picture + picture_offset(0, line)]);
    }
}

}  // namespace lockstep::games::manic_miner
