#include "manic_miner/stored_cavern.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lockstep/manic_miner/routines.hpp"

namespace lockstep::games::manic_miner {
namespace {

constexpr std::size_t name_length = 32;

constexpr bool is_on_a_screen(std::size_t address) {
    return address >= at::working_attributes && address < at::program;
}

constexpr bool is_in_program(std::size_t address) {
    return address >= at::program && address < at::picture;
}

constexpr i8 pages_between(std::size_t usual, std::size_t address) {
    return wrap<i8>(address / 256 - usual / 256);
}

/// The cell that the address has in whichever copy of the attributes it is nearest to being in.
constexpr core::Placed place_of(u16 address) {
    const std::size_t cell = address % core::cell_count;
    return {.x = wrap<u8>(cell % core::columns),
            .y = wrap<u8>(cell / core::columns),
            .page_shift = {.attribute = pages_between(attribute_address(cell), address)}};
}

void read_sprites(ConstRam ram, cpu::Address address, std::span<core::Sprite> sprites) {
    for (core::Sprite& sprite : sprites) {
        for (u16& line : sprite) {
            line = wrap<u16>(ram[address] * 256 + ram[address + 1]);
            address += 2;
        }
    }
}

/// Reads a stored cavern by the addresses that its variables have in play.
class Reader {
public:
    Reader(ConstRam ram, u8 number) : ram_(ram), shift_(cavern_address(number) + variables_size - at::variables) {}

    cpu::Address stored_at(cpu::Address address) const { return address + shift_; }
    u8 byte(cpu::Address address) const { return ram_[stored_at(address)]; }
    u16 word(cpu::Address address) const { return wrap<u16>(word_at(ram_, stored_at(address))); }

    core::CellPixels pixels(cpu::Address address) const {
        core::CellPixels lines{};
        std::ranges::generate(lines, [&] { return byte(address++); });
        return lines;
    }

    core::WillyStart willy() const {
        const u8 y = wrap<u8>(byte(at::doubled_y) / 2);
        const std::size_t cell = wrapping_sub(word(at::willy_cell), at::working_attributes);
        const auto row = wrap<u8>(cell / core::columns);
        require(byte(at::doubled_y) % 2 == 0, at::doubled_y,
                "Willy's doubled y is odd, which draws him all over memory");
        require(byte(at::motion) <= 3, at::motion, "Willy's direction is above 3, past the game's table of turns");
        require(cell / core::columns <= core::last_row_in_scope, at::willy_cell, "Willy's cell is not on the screen");
        return {.cell_x = wrap<u8>(cell % core::columns),
                .y = y,
                .anim = byte(at::anim),
                .facing = static_cast<core::Facing>(byte(at::motion) % 2),
                .cell_y = row == y / core::cell_height ? std::nullopt : std::optional(row),
                .moving = bit_is_set(byte(at::motion), 1),
                .airborne = byte(at::airborne),
                .jump_counter = byte(at::jump_counter)};
    }

    core::Conveyor conveyor() const {
        const u16 address = word(at::conveyor + 1);
        require(!is_in_program(address) && !is_in_program(address + 512U), at::conveyor + 1,
                "the conveyor's animation is aimed at the program or its variables, and would change them");
        const std::size_t first = address / 2048U % 2 * 256 + address % 256U;
        return {static_cast<core::ConveyorDirection>(byte(at::conveyor)), wrap<u8>(first % core::columns),
                wrap<u8>(first / core::columns), byte(at::conveyor + 3),
                pages_between(pixel_address(first) + to_lasting_pixels, address)};
    }

    /// An item's record and a horizontal guardian's begin alike.
    core::Placed placed(cpu::Address record) const {
        core::Placed place = place_of(word(record + 1));
        place.attribute = byte(record);
        place.page_shift.pixels =
            pages_between(pixel_address(cell_at(place.x, place.y)), std::size_t{256} * byte(record + 3));
        return place;
    }

    std::optional<core::Placed> item(cpu::Address record) const {
        if (byte(record) == 0) {
            return {};
        }
        require(is_on_a_screen(word(record + 1)), record + 1,
                "an item's cell is not on the screen, so other memory would say whether it is collected");
        return placed(record);
    }

    std::optional<core::HorizontalGuardian> horizontal(cpu::Address record) const {
        if (byte(record) == 0) {
            return {};
        }
        require(is_on_a_screen(std::size_t{256} * byte(record + 3)), record + 3,
                "a horizontal guardian is not drawn on the screen, so other memory would say whether it kills");
        const core::Placed place = placed(record);
        const auto row_of_end = [&](cpu::Address end) {
            const auto row = wrap<u8>(place.y / 8 * 8 + byte(end) / 32);
            return row == place.y ? std::nullopt : std::optional(row);
        };
        return core::HorizontalGuardian{.start = {place.x, place.y, byte(record + 4)},
                                        .min_x = wrap<u8>(byte(record + 5) % core::columns),
                                        .max_x = wrap<u8>(byte(record + 6) % core::columns),
                                        .slow = bit_is_set(place.attribute, 7),
                                        .attribute = wrap<u8>(place.attribute % 128),
                                        .min_y = row_of_end(record + 5),
                                        .max_y = row_of_end(record + 6),
                                        .page_shift = place.page_shift};
    }

    core::VerticalGuardian vertical(cpu::Address record) const {
        return {{byte(record + 3), byte(record + 2), byte(record + 1), as_signed(byte(record + 4))},
                byte(record + 5),
                byte(record + 6),
                byte(record)};
    }

    template <class Slots, class Read>
    void list(std::string_view things, cpu::Address record, std::uint32_t size, Slots& slots, Read read) const {
        for (auto slot = slots.begin(); byte(record) != end_of_list; record += size) {
            require(slot != slots.end(), record,
                    fmt::format("no 255 ends the {} after {}, so the game would take other data for more", things,
                                slots.size()));
            *slot++ = (this->*read)(record);
        }
    }

    void require(bool holds, cpu::Address address, std::string_view cause) const {
        if (!holds) {
            throw Error(fmt::format("the data at {} cannot be modelled: {}", stored_at(address), cause));
        }
    }

private:
    ConstRam ram_;
    cpu::Address shift_;
};

void read_portal(ConstRam ram, const Reader& stored, Cavern& cavern) {
    cavern.portal = place_of(stored.word(at::portal_cell));
    cavern.portal.attribute = stored.byte(at::portal_attribute);
    if (const u16 drawn_at = stored.word(at::portal_cell + 2);
        drawn_at != pixel_address(cell_at(cavern.portal.x, cavern.portal.y))) {
        cavern.portal_pixel_address = drawn_at;
    }
    if (cavern.portal_pixel_address || cavern.portal.y == core::rows - 1) {
        read_sprites(ram, stored.stored_at(at::portal_sprite), {&cavern.portal_sprite, 1});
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

}  // namespace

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
    read_portal(ram, stored, cavern);
    cavern.willy = stored.willy();
    cavern.air = stored.byte(at::air);
    stored.require(cavern.air != least_air, at::air, "the air is empty, and the game crashes in drawing its bar");
    cavern.clock = stored.byte(at::clock);

    stored.list("items", at::items, item_size, cavern.items, &Reader::item);
    std::stable_partition(cavern.items.begin(), cavern.items.end(), [](const auto& item) { return item.has_value(); });
    stored.list("horizontal guardians", at::horizontal_guardians, guardian_size, cavern.horizontal_guardians,
                &Reader::horizontal);
    if (number >= core::cavern::first_with_vertical_guardians) {
        stored.list("vertical guardians", at::vertical_guardians, guardian_size, cavern.vertical_guardians,
                    &Reader::vertical);
    }
    if (number == core::cavern::eugene || core::cavern::has_kong_beast(number)) {
        cavern.special_state = stored.byte(at::special_state);
        cavern.special_y = stored.byte(at::special_y);
    }
    read_graphics(ram, stored, cavern);
    return cavern;
}

}  // namespace lockstep::games::manic_miner
