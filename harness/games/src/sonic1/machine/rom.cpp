// Recognises a user's cartridge, and tries a hack before it is trusted.
#include <algorithm>

#include <fmt/ranges.h>

#include "formats/checksum.hpp"
#include "formats/console_image.hpp"
#include "machine_code.hpp"
#include "model/error.hpp"
#include "sonic1/whole_game/program.hpp"

namespace lockstep::games::sonic1 {
namespace {

constexpr Extent title_in_header{0x150, 48};
constexpr Extent serial_in_header{0x180, 14};

/// A text of the header, without its padding.
std::string header_text(const Cartridge& cartridge, Extent text) {
    std::string words;
    for (const u8 byte : cartridge.at(text.at, text.size)) {
        if (byte > ' ' && byte <= '~') {
            words += static_cast<char>(byte);
        } else if (!words.empty() && words.back() != ' ') {
            words += ' ';
        }
    }
    return words.substr(0, words.find_last_not_of(' ') + 1);
}

/// A patch that needs more room than the routine has leaves a jump at its entry.
bool is_in_place(const Cartridge& cartridge, const Entry& entry, const Revision& revision) {
    constexpr u16 jmp_absolute = 0x4EF9;
    const cpu::Address address = entry.in(revision);
    return address + 4 <= cartridge.bytes.size() &&
           (crc_of(cartridge.at(address, 4)) == entry.opening_crc || cartridge.word_at(address) == jmp_absolute);
}

std::vector<std::string_view> misplaced_routines(const Cartridge& cartridge, const Revision& revision) {
    std::vector<std::string_view> names;
    for (const Entry& entry : code::entries) {
        if (!is_in_place(cartridge, entry, revision)) {
            names.push_back(entry.name);
        }
    }
    return names;
}

/// The code decides, since hacks rewrite the header. The header only words the refusal.
const Revision& revision_of(const Cartridge& cartridge) {
    const auto* revision = std::ranges::find_if(
        revisions, [&](const Revision& candidate) { return misplaced_routines(cartridge, candidate).empty(); });
    if (revision == revisions.end()) {
        revision = std::ranges::find(revisions, header_text(cartridge, serial_in_header), &Revision::serial);
    }
    if (revision == revisions.end()) {
        throw Error(fmt::format(
            "a Mega Drive ROM of {} ({}), whose code is not that of Sonic the Hedgehog REV00 or REV01",
            in_quotes(header_text(cartridge, title_in_header)), in_quotes(header_text(cartridge, serial_in_header))));
    }
    if (cartridge.bytes.size() < cartridge_size) {
        throw Error(fmt::format("Sonic the Hedgehog {} is truncated: it has {} bytes of {}", revision->name,
                                cartridge.bytes.size(), cartridge_size));
    }
    if (const auto misplaced = misplaced_routines(cartridge, *revision); !misplaced.empty()) {
        throw Error(fmt::format("a modified Sonic the Hedgehog {} in which these routines are not in place: {}",
                                revision->name, fmt::join(misplaced, ", ")));
    }
    return *revision;
}

/// A hack with other art or levels has its code in place, but not its data. The sensors' own `lea`s say where it went.
ShapeTables shape_tables_of(const Cartridge& cartridge, const Revision& revision) {
    const auto follow = [&](cpu::Address instruction, cpu::Address& table, std::size_t size) {
        constexpr u16 lea_absolute_to_a2 = 0x45F9;
        if (cartridge.word_at(instruction) == lea_absolute_to_a2) {
            table = cartridge.long_at(instruction + 2);
            cartridge.at(table, size);
        }
    };
    ShapeTables tables;
    follow(code::find_floor.in(revision) + 0x2C, tables.angles, 256);
    follow(code::find_floor.in(revision) + 0x5A, tables.heights, 4096);
    follow(code::find_wall.in(revision) + 0x5C, tables.widths, 4096);
    return tables;
}

Binding bind_cartridge(const Cartridge& cartridge, const Revision& revision, const ShapeTables& tables) {
    Binding binding = bind_routines(wrap<u32>(cartridge.bytes.size()), tables, [&](std::string_view routine) {
        return std::ranges::find(code::entries, routine, &Entry::routine)->in(revision);
    });
    binding.contents = {{0, cartridge.bytes}};

    const auto label = [&](const auto& symbols) {
        std::vector<cpu::Address> addresses;
        for (const Symbol& symbol : symbols) {
            addresses.push_back(symbol.in(revision));
            binding.labels.emplace(addresses.back(), symbol.name);
        }
        return addresses;
    };
    label(code::entries);
    label(code::landmarks);
    FrameBinding frame = bind_frame(code::player.in(revision), code::kill.in(revision));
    frame.entries = label(code::dispatched);
    frame.left_out = label(code::not_physics);
    frame.left_out.push_back(code::kill.in(revision));
    binding.frame = std::move(frame);

    binding.stubbed_out = {"other objects", "camera", "level events", "sound", "drawing"};
    return binding;
}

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

/// Lays a small world and asks the build's own sensors about it. Throws Error if they do not read terrain from where
/// and in the form in which we lay it, since every later difference would then be ours.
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

}  // namespace

std::optional<Rom> recognise(std::span<const std::uint8_t> bytes) {
    constexpr std::size_t largest = 0x400000;
    std::optional<ConsoleImage> image = mega_drive_cartridge(bytes);
    if (!image) {
        return std::nullopt;
    }
    if (image->bytes.size() > largest) {
        throw Error(fmt::format("a Mega Drive ROM of {} bytes; the limit is {}", bytes.size(), largest));
    }
    const auto cartridge = std::make_shared<const Cartridge>(Cartridge{std::move(image->bytes)});
    const Revision& revision = revision_of(*cartridge);
    const ShapeTables tables = shape_tables_of(*cartridge, revision);
    const u32 crc = crc_of(cartridge->bytes);

    Rom rom{
        .title = fmt::format("Sonic the Hedgehog {}", revision.name),
        .unmodified = crc == revision.crc && cartridge->bytes.size() == cartridge_size,
        .facts = {{"revision", std::string(revision.name)},
                  {"byte_order", std::string(image->byte_order)},
                  {"serial", header_text(*cartridge, serial_in_header)},
                  {"crc32", fmt::format("{:08X}", crc)}},
        .binding = std::make_shared<const Binding>(bind_cartridge(*cartridge, revision, tables)),
    };
    rom.whole = whole_cartridge(rom, cartridge, revision, tables);
    offer_acts(rom, cartridge, revision, tables);
    if (!rom.unmodified) {
        self_test(rom);
        rom.warnings.push_back(fmt::format(
            "a modified build: its CRC-32 is {:08X}, and that of {} is {:08X}. A difference may be the build's own",
            crc, revision.name, revision.crc));
    }
    return rom;
}

}  // namespace lockstep::games::sonic1
