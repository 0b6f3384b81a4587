#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "formats/json.hpp"
#include "formats/json_output.hpp"
#include "manic_miner/machine/binding.hpp"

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
constexpr port::Placed place_of(u16 address) {
    const std::size_t cell = address % port::cell_count;
    return {.x = wrap<u8>(cell % port::columns),
            .y = wrap<u8>(cell / port::columns),
            .page_shift = {.attribute = pages_between(attribute_address(cell), address)}};
}

void read_sprites(ConstRam ram, cpu::Address address, std::span<port::Sprite> sprites) {
    for (port::Sprite& sprite : sprites) {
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

    port::CellPixels pixels(cpu::Address address) const {
        port::CellPixels lines{};
        std::ranges::generate(lines, [&] { return byte(address++); });
        return lines;
    }

    port::WillyStart willy() const {
        const u8 y = wrap<u8>(byte(at::doubled_y) / 2);
        const std::size_t cell = wrapping_sub(word(at::willy_cell), at::working_attributes);
        const auto row = wrap<u8>(cell / port::columns);
        require(byte(at::doubled_y) % 2 == 0, at::doubled_y,
                "Willy's doubled y is odd, which draws him all over memory");
        require(byte(at::motion) <= 3, at::motion, "Willy's direction is above 3, past the game's table of turns");
        require(cell / port::columns <= port::last_row_in_scope, at::willy_cell, "Willy's cell is not on the screen");
        return {.cell_x = wrap<u8>(cell % port::columns),
                .y = y,
                .anim = byte(at::anim),
                .facing = static_cast<port::Facing>(byte(at::motion) % 2),
                .cell_y = row == y / port::cell_height ? std::nullopt : std::optional(row),
                .moving = bit_is_set(byte(at::motion), 1),
                .airborne = byte(at::airborne),
                .jump_counter = byte(at::jump_counter)};
    }

    port::Conveyor conveyor() const {
        const u16 address = word(at::conveyor + 1);
        require(!is_in_program(address) && !is_in_program(address + 512U), at::conveyor + 1,
                "the conveyor's animation is aimed at the program or its variables, and would change them");
        const std::size_t first = address / 2048U % 2 * 256 + address % 256U;
        return {static_cast<port::ConveyorDirection>(byte(at::conveyor)), wrap<u8>(first % port::columns),
                wrap<u8>(first / port::columns), byte(at::conveyor + 3),
                pages_between(pixel_address(first) + to_lasting_pixels, address)};
    }

    /// An item's record and a horizontal guardian's begin alike.
    port::Placed placed(cpu::Address record) const {
        port::Placed place = place_of(word(record + 1));
        place.attribute = byte(record);
        place.page_shift.pixels =
            pages_between(pixel_address(cell_at(place.x, place.y)), std::size_t{256} * byte(record + 3));
        return place;
    }

    std::optional<port::Placed> item(cpu::Address record) const {
        if (byte(record) == 0) {
            return {};
        }
        require(is_on_a_screen(word(record + 1)), record + 1,
                "an item's cell is not on the screen, so other memory would say whether it is collected");
        return placed(record);
    }

    std::optional<port::HorizontalGuardian> horizontal(cpu::Address record) const {
        if (byte(record) == 0) {
            return {};
        }
        require(is_on_a_screen(std::size_t{256} * byte(record + 3)), record + 3,
                "a horizontal guardian is not drawn on the screen, so other memory would say whether it kills");
        const port::Placed place = placed(record);
        const auto row_of_end = [&](cpu::Address end) {
            const auto row = wrap<u8>(place.y / 8 * 8 + byte(end) / 32);
            return row == place.y ? std::nullopt : std::optional(row);
        };
        return port::HorizontalGuardian{.start = {place.x, place.y, byte(record + 4)},
                                        .min_x = wrap<u8>(byte(record + 5) % port::columns),
                                        .max_x = wrap<u8>(byte(record + 6) % port::columns),
                                        .slow = bit_is_set(place.attribute, 7),
                                        .attribute = wrap<u8>(place.attribute % 128),
                                        .min_y = row_of_end(record + 5),
                                        .max_y = row_of_end(record + 6),
                                        .page_shift = place.page_shift};
    }

    port::VerticalGuardian vertical(cpu::Address record) const {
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
    if (cavern.portal_pixel_address || cavern.portal.y == port::rows - 1) {
        read_sprites(ram, stored.stored_at(at::portal_sprite), {&cavern.portal_sprite, 1});
    }
}

void read_graphics(ConstRam ram, const Reader& stored, Cavern& cavern) {
    cpu::Address tile = at::tiles;
    for (const TileKind& kind : tile_kinds) {
        cavern.tiles.*kind.tile = {stored.byte(tile), stored.pixels(tile + 1)};
        tile += 1 + port::cell_height;
    }
    cavern.item_pixels = stored.pixels(at::item_pixels);
    read_sprites(ram, at::willy_sprites, cavern.willy_sprites);
    read_sprites(ram, stored.stored_at(at::guardian_sprites), cavern.guardian_sprites);
    if (cavern.cavern_number == port::cavern::eugene) {
        read_sprites(ram, stored.stored_at(at::eugene_sprite), {&cavern.eugene_sprite, 1});
    }
    if (cavern.cavern_number == port::cavern::with_picture) {
        for (std::size_t line = 0; line < cavern.picture.size(); ++line) {
            std::copy_n(&ram[at::picture + picture_offset(0, line)], port::columns, cavern.picture[line].begin());
        }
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

/// `Eugene's Lair` is `eugenes-lair`.
std::string slug_of(std::string_view name) {
    std::string slug;
    for (const char letter : name) {
        if (std::isalnum(letter) != 0) {
            slug += static_cast<char>(std::tolower(letter));
        } else if (letter == ' ' && !slug.ends_with('-')) {
            slug += '-';
        }
    }
    return slug;
}

}  // namespace

Cavern load_cavern(ConstRam ram, u8 number) {
    const Reader stored(ram, number);
    Cavern cavern;
    cavern.name = cavern_name(ram, number);
    cavern.terrain_only = false;
    cavern.cavern_number = number;
    std::copy_n(&ram[cavern_address(number)], port::cell_count, cavern.attributes.begin());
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
    if (number >= port::cavern::first_with_vertical_guardians) {
        stored.list("vertical guardians", at::vertical_guardians, guardian_size, cavern.vertical_guardians,
                    &Reader::vertical);
    }
    if (number == port::cavern::eugene || port::cavern::has_kong_beast(number)) {
        cavern.special_state = stored.byte(at::special_state);
        cavern.special_y = stored.byte(at::special_y);
    }
    read_graphics(ram, stored, cavern);
    return cavern;
}

World import_cavern(ConstRam ram, u8 number) {
    // The world file's reader knows what a cavern may hold.
    const std::string text = json_line(write_world(World::of(load_cavern(ram, number))));
    World world = read_world(JsonDocument(text, fmt::format("cavern {}", number)).root());
    const std::string slug = slug_of(cavern_name(ram, number));
    world.level = slug.empty() ? std::to_string(number) : slug;
    return world;
}

void offer_caverns(Rom& rom, std::vector<u8> memory) {
    for (u8 number = 0; number < port::cavern::count; ++number) {
        rom.levels.push_back(std::to_string(number));
    }
    for (u8 number = 0; number < port::cavern::count; ++number) {
        rom.levels.push_back(slug_of(cavern_name(ConstRam(memory), number)));
    }
    rom.import_level = [memory = std::move(memory)](std::size_t level) {
        return import_cavern(ConstRam(memory), wrap<u8>(level % port::cavern::count));
    };
}

}  // namespace lockstep::games::manic_miner
