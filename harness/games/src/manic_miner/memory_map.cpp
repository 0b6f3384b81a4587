#include "manic_miner/memory_map.hpp"

#include <algorithm>
#include <initializer_list>

#include <fmt/format.h>

namespace lockstep::games::manic_miner {
namespace {

constexpr u8 end_of_list = 255;
constexpr std::uint32_t variables_size = cavern_size - core::cell_count;
constexpr std::size_t name_length = 32;

constexpr cpu::Address cavern_address(u8 number) {
    return at::caverns + number * cavern_size;
}

constexpr std::size_t picture_offset(std::size_t column, std::size_t line) {
    return cell_at(column, line / core::cell_height) + line % core::cell_height * 256;
}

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
    Writer& cell(std::size_t x, std::size_t y) {
        return word(at::working_attributes + cell_at(x, y))
            .bytes({(at::working_pixels + pixel_offset(cell_at(x, y))) >> 8U});
    }

    void pixels(const core::CellPixels& lines) {
        for (const u8 line : lines) {
            bytes({line});
        }
    }

    void sprites(std::span<const core::Sprite> sprites) {
        for (const core::Sprite& sprite : sprites) {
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
        const core::Placed item = slot.value_or(core::Placed{});
        items.bytes({item.attribute}).cell(item.x, item.y).bytes({0});
    }
    items.bytes({end_of_list});

    Writer horizontal(ram, at::horizontal_guardians);
    for (const auto& slot : cavern.horizontal_guardians) {
        const core::HorizontalGuardian guardian = slot.value_or(core::HorizontalGuardian{});
        const auto [x, y, frame] = guardian.start;
        horizontal.bytes({guardian.attribute + (guardian.slow ? 128U : 0U)})
            .cell(x, y)
            .bytes({frame, cell_at(guardian.min_x, y), cell_at(guardian.max_x, y)});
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

/// Reads a stored cavern by the addresses that its variables have in play.
class Reader {
public:
    Reader(ConstRam ram, u8 number) : ram_(ram), shift_(cavern_address(number) + variables_size - at::variables) {}

    u8 byte(cpu::Address address) const { return ram_[address + shift_]; }

    std::size_t cell(cpu::Address address) const {
        const cpu::Address cell = word_at(ram_, address + shift_) - at::working_attributes;
        require(cell < core::cell_count, address);
        return cell;
    }

    core::Placed placed(cpu::Address attribute, cpu::Address cell_address) const {
        const std::size_t place = cell(cell_address);
        return {wrap<u8>(place % core::columns), wrap<u8>(place / core::columns), byte(attribute)};
    }

    core::CellPixels pixels(cpu::Address address) const {
        core::CellPixels lines{};
        std::ranges::generate(lines, [&] { return byte(address++); });
        return lines;
    }

    core::Conveyor conveyor() const {
        const cpu::Address offset = word_at(ram_, at::conveyor + 1 + shift_) - at::lasting_pixels;
        const std::size_t first = offset / 2048 * 256 + offset % 256;
        require(first < core::cell_count && pixel_offset(first) == offset, at::conveyor + 1);
        return {static_cast<core::ConveyorDirection>(byte(at::conveyor)), wrap<u8>(first % core::columns),
                wrap<u8>(first / core::columns), byte(at::conveyor + 3)};
    }

    std::optional<core::HorizontalGuardian> horizontal(cpu::Address record) const {
        if (byte(record) == 0) {
            return {};
        }
        const auto [x, y, attribute] = placed(record, record + 1);
        const auto end = [&, row = y](cpu::Address address) {
            require(byte(address) / core::columns == row % 8U, address);
            return wrap<u8>(byte(address) % core::columns);
        };
        return core::HorizontalGuardian{
            {x, y, byte(record + 4)}, end(record + 5), end(record + 6), attribute >= 128, wrap<u8>(attribute % 128)};
    }

    core::VerticalGuardian vertical(cpu::Address record) const {
        return {{byte(record + 3), byte(record + 2), byte(record + 1), as_signed(byte(record + 4))},
                byte(record + 5),
                byte(record + 6),
                byte(record)};
    }

    template <class Slots, class Read>
    void list(cpu::Address record, std::uint32_t size, Slots& slots, Read read) const {
        for (auto slot = slots.begin(); slot != slots.end() && byte(record) != end_of_list; record += size) {
            *slot++ = read(record);
        }
    }

    cpu::Address stored_at(cpu::Address address) const { return address + shift_; }

private:
    void require(bool fits, cpu::Address address) const {
        if (!fits) {
            throw Error(fmt::format("the address at {} is of no cell that it could be", stored_at(address)));
        }
    }

    ConstRam ram_;
    cpu::Address shift_;
};

void read_sprites(ConstRam ram, cpu::Address address, std::span<core::Sprite> sprites) {
    for (core::Sprite& sprite : sprites) {
        for (u16& line : sprite) {
            line = wrap<u16>(ram[address] * 256 + ram[address + 1]);
            address += 2;
        }
    }
}

void read_graphics(ConstRam ram, const Reader& stored, Cavern& cavern) {
    cpu::Address tile = at::tiles;
    for (const TileKind& kind : tile_kinds) {
        cavern.tiles.*kind.tile = {stored.byte(tile), stored.pixels(tile + 1)};
        tile += 1 + core::cell_height;
    }
    cavern.item_pixels = stored.pixels(at::item_pixels);
    read_sprites(ram, at::willy_sprites, cavern.willy_sprites);
    read_sprites(ram, stored.stored_at(at::guardian_sprites), cavern.guardian_sprites);
    if (cavern.cavern_number == core::cavern::eugene) {
        read_sprites(ram, stored.stored_at(at::eugene_sprite), {&cavern.eugene_sprite, 1});
    }
    if (cavern.cavern_number == core::cavern::with_picture) {
        for (std::size_t line = 0; line < cavern.picture.size(); ++line) {
            std::copy_n(&ram[at::picture + picture_offset(0, line)], core::columns, cavern.picture[line].begin());
        }
    }
}

/// Calls `visit(index into Screen::pixels, address)` for the top line of each cell.
template <class Visit>
void for_each_lasting_cell(Visit visit) {
    for (std::size_t cell = 0; cell < core::cell_count; ++cell) {
        visit(top_of(cell), at::lasting_pixels + pixel_offset(cell));
    }
}

}  // namespace

core::Screen read_lasting_screen(ConstRam ram) {
    core::Screen screen;
    std::copy_n(&ram[at::lasting_attributes], core::cell_count, screen.attributes.begin());
    for_each_lasting_cell([&](std::size_t index, std::size_t address) {
#pragma GCC unroll 8
        for (std::size_t line = 0; line < core::cell_height; ++line) {
            screen.pixels[index + line] = ram[address + 256 * line];
        }
    });
    return screen;
}

void write_lasting_screen(const core::Screen& screen, Ram ram) {
    std::ranges::copy(screen.attributes, &ram[at::lasting_attributes]);
    for_each_lasting_cell([&](std::size_t index, std::size_t address) {
#pragma GCC unroll 8
        for (std::size_t line = 0; line < core::cell_height; ++line) {
            ram[address + 256 * line] = screen.pixels[index + line];
        }
    });
}

void write_variables(const Cavern& cavern, Ram ram) {
    std::fill_n(&ram[at::variables], variables_size, 0);
    Writer tiles(ram, at::tiles);
    for (const TileKind& kind : tile_kinds) {
        const core::Tile& tile = cavern.tiles.*kind.tile;
        tiles.bytes({tile.attribute}).pixels(tile.pixels);
    }
    const core::WillyStart& willy = cavern.willy;
    Writer(ram, at::doubled_y).bytes({willy.y * std::size_t{2}, willy.anim, static_cast<u8>(willy.facing)});
    set_word(ram, at::willy_cell, at::working_attributes + cell_at(willy.cell_x, willy.y / core::cell_height));
    const core::Conveyor& conveyor = cavern.conveyor;
    Writer(ram, at::conveyor)
        .bytes({static_cast<u8>(conveyor.direction)})
        .word(at::lasting_pixels + pixel_offset(cell_at(conveyor.x, conveyor.y)))
        .bytes({conveyor.length});
    const std::size_t portal = cell_at(cavern.portal.x, cavern.portal.y);
    ram[at::portal_attribute] = cavern.portal.attribute;
    Writer(ram, at::portal_cell).word(at::working_attributes + portal).word(at::working_pixels + pixel_offset(portal));
    Writer(ram, at::item_pixels).pixels(cavern.item_pixels);
    ram[at::air] = cavern.air;
    ram[at::clock] = cavern.clock;
    write_lists(cavern, ram);
    if (cavern.cavern_number == core::cavern::eugene) {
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

std::string cavern_name(ConstRam ram, u8 number) {
    const Reader stored(ram, number);
    std::string name;
    for (cpu::Address i = 0; i < name_length; ++i) {
        const u8 letter = stored.byte(at::name + i);
        name += letter > ' ' && letter <= '~' ? static_cast<char>(letter) : ' ';
    }
    name.erase(name.find_last_not_of(' ') + 1);
    return name.erase(0, name.find_first_not_of(' '));
}

Cavern load_cavern(ConstRam ram, u8 number) {
    const Reader stored(ram, number);
    Cavern cavern;
    cavern.name = cavern_name(ram, number);
    cavern.terrain_only = false;
    cavern.cavern_number = number;
    std::copy_n(&ram[cavern_address(number)], core::cell_count, cavern.attributes.begin());
    cavern.conveyor = stored.conveyor();
    cavern.portal = stored.placed(at::portal_attribute, at::portal_cell);
    cavern.willy = {wrap<u8>(stored.cell(at::willy_cell) % core::columns), wrap<u8>(stored.byte(at::doubled_y) / 2),
                    stored.byte(at::anim), static_cast<core::Facing>(stored.byte(at::motion) % 2)};
    cavern.air = stored.byte(at::air);
    cavern.clock = stored.byte(at::clock);

    stored.list(at::items, item_size, cavern.items, [&](cpu::Address record) {
        return stored.byte(record) == 0 ? std::nullopt : std::optional(stored.placed(record, record + 1));
    });
    std::stable_partition(cavern.items.begin(), cavern.items.end(), [](const auto& item) { return item.has_value(); });
    stored.list(at::horizontal_guardians, guardian_size, cavern.horizontal_guardians,
                [&](cpu::Address record) { return stored.horizontal(record); });
    if (number >= core::cavern::first_with_vertical_guardians) {
        stored.list(at::vertical_guardians, guardian_size, cavern.vertical_guardians,
                    [&](cpu::Address record) { return stored.vertical(record); });
    }
    read_graphics(ram, stored, cavern);
    return cavern;
}

}  // namespace lockstep::games::manic_miner
