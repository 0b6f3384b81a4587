#include "sonic1/machine/rom.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "formats/checksum.hpp"
#include "model/error.hpp"
#include "sonic1/machine/binding.hpp"

namespace lockstep::games::sonic1 {
namespace {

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
        revision = std::ranges::find(revisions, cartridge.serial(), &Revision::serial);
    }
    if (revision == revisions.end()) {
        throw Error(
            fmt::format("a Mega Drive ROM of {} ({}), whose code is not that of Sonic the Hedgehog REV00 or REV01",
                        in_quotes(cartridge.title()), in_quotes(cartridge.serial())));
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

}  // namespace

std::optional<Rom> recognise(std::span<const std::uint8_t> file) {
    std::optional<Cartridge> found = Cartridge::from_file(file);
    if (!found) {
        return std::nullopt;
    }
    const auto cartridge = std::make_shared<const Cartridge>(std::move(*found));
    const Revision& revision = revision_of(*cartridge);
    const ShapeTables tables = shape_tables_of(*cartridge, revision);
    const u32 crc = crc_of(cartridge->bytes);

    Rom rom{
        .title = fmt::format("Sonic the Hedgehog {}", revision.name),
        .unmodified = crc == revision.crc && cartridge->bytes.size() == cartridge_size,
        .facts = {{"revision", std::string(revision.name)},
                  {"byte_order", std::string(cartridge->byte_order)},
                  {"serial", cartridge->serial()},
                  {"crc32", fmt::format("{:08X}", crc)}},
        .binding = std::make_shared<const Binding>(bind_cartridge(*cartridge, revision, tables)),
        .levels = act_names(),
        .import_level = [cartridge, &revision,
                         tables](std::size_t act) { return import_act(*cartridge, revision, tables, act); },
    };
    if (!rom.unmodified) {
        self_test(rom);
        rom.warnings.push_back(fmt::format(
            "a modified build: its CRC-32 is {:08X}, and that of {} is {:08X}. A difference may be the build's own",
            crc, revision.name, revision.crc));
    }
    return rom;
}

}  // namespace lockstep::games::sonic1
