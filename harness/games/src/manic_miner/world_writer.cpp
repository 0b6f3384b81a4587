#include <algorithm>
#include <map>
#include <vector>

#include <fmt/ranges.h>

#include "formats/json.hpp"
#include "manic_miner/cavern.hpp"

namespace lockstep::games::manic_miner {
namespace {

using Lines = std::vector<std::string>;

/// `"key": [`, a line for each of `lines`, and `]`; or the same in other brackets.
std::string block(std::string_view key, const Lines& lines, std::string_view brackets = "[]") {
    return lines.empty()
               ? fmt::format("\"{}\": {}", key, brackets)
               : fmt::format("\"{}\": {}\n  {}\n{}", key, brackets[0], fmt::join(lines, ",\n  "), brackets[1]);
}

template <class Items, class Write>
Lines lines_of(const Items& items, Write write) {
    Lines lines(items.size());
    std::ranges::transform(items, lines.begin(), write);
    return lines;
}

/// Empty slots are `null`, and those at the end are left out.
template <class Slots, class Write>
Lines lines_of_slots(const Slots& slots, Write write) {
    Lines lines = lines_of(slots, [&](const auto& slot) { return slot ? write(*slot) : "null"; });
    while (!lines.empty() && lines.back() == "null") {
        lines.pop_back();
    }
    return lines;
}

template <class Numbers>
std::string list(const Numbers& numbers) {
    return fmt::format("[{}]", fmt::join(numbers, ", "));
}

/// Attributes of no tile get small letters, and after those, letters from U+0100 on.
std::map<u8, std::string> choose_symbols(const Cavern& cavern) {
    std::map<u8, std::string> symbols;
    char letter = 'a';
    for (const u8 attribute : cavern.attributes) {
        if (symbols.contains(attribute)) {
            continue;
        }
        const auto* const kind = std::ranges::find(
            tile_kinds, attribute, [&](const TileKind& candidate) { return (cavern.tiles.*candidate.tile).attribute; });
        if (kind != tile_kinds.end()) {
            symbols[attribute] = kind->symbol;
        } else if (letter <= 'z') {
            symbols[attribute] = letter++;
        } else {
            symbols[attribute] = {static_cast<char>(0xC4 + attribute / 64), static_cast<char>(0x80 + attribute % 64)};
        }
    }
    return symbols;
}

void write_layout(const Cavern& cavern, Lines& members) {
    const auto symbols = choose_symbols(cavern);
    Lines rows(core::rows);
    for (std::size_t cell = 0; cell < core::cell_count; ++cell) {
        rows[cell / core::columns] += symbols.at(cavern.attributes[cell]);
    }
    members.push_back(block("rows", lines_of(rows, json_string)));
    const Lines legend =
        lines_of(symbols, [](const auto& entry) { return fmt::format("\"{}\": {}", entry.second, entry.first); });
    members.push_back(fmt::format("\"legend\": {{{}}}", fmt::join(legend, ", ")));
    const Lines tiles = lines_of(tile_kinds, [&](const TileKind& kind) {
        const core::Tile& tile = cavern.tiles.*kind.tile;
        return fmt::format(R"("{}": {{"attribute": {}, "pixels": {}}})", kind.name, tile.attribute, list(tile.pixels));
    });
    members.push_back(block("tiles", tiles, "{}"));
}

/// A further member of an object. Only mods have these, so each is left out where it has its usual value.
std::string unusual(std::string_view key, std::optional<int> value) {
    return value ? fmt::format(R"(, "{}": {})", key, *value) : "";
}

std::string unless_zero(std::string_view key, int value) {
    return value == 0 ? "" : unusual(key, value);
}

std::string page_shift_text(core::PageShift shift) {
    return unless_zero("attribute_page_shift", shift.attribute) + unless_zero("pixel_page_shift", shift.pixels);
}

std::string placed_members(const core::Placed& placed) {
    return fmt::format(R"("x": {}, "y": {}, "attribute": {}{})", placed.x, placed.y, placed.attribute,
                       page_shift_text(placed.page_shift));
}

std::string item_text(const core::Placed& item) {
    return "{" + placed_members(item) + "}";
}

std::string portal_text(const Cavern& cavern) {
    return "{" + placed_members(cavern.portal) + unusual("pixel_address", cavern.portal_pixel_address) +
           (cavern.portal_sprite == core::Sprite{} ? "" : ", \"sprite\": " + list(cavern.portal_sprite)) + "}";
}

std::string willy_text(const core::WillyStart& willy) {
    return fmt::format(R"({{"cell_x": {}, "y": {}, "anim": {}, "facing": {}{}{}{}{}}})", willy.cell_x, willy.y,
                       willy.anim, static_cast<int>(willy.facing), unusual("cell_y", willy.cell_y),
                       unless_zero("moving", willy.moving ? 1 : 0), unless_zero("airborne", willy.airborne),
                       unless_zero("jump_counter", willy.jump_counter));
}

std::string horizontal_text(const core::HorizontalGuardian& guardian) {
    return fmt::format(
        R"({{"x": {}, "y": {}, "frame": {}, "min_x": {}, "max_x": {}, "slow": {:d}, "attribute": {}{}{}{}}})",
        guardian.start.x, guardian.start.y, guardian.start.frame, guardian.min_x, guardian.max_x, guardian.slow,
        guardian.attribute, unusual("min_y", guardian.min_y), unusual("max_y", guardian.max_y),
        page_shift_text(guardian.page_shift));
}

std::string vertical_text(const core::VerticalGuardian& guardian) {
    return fmt::format(R"({{"x": {}, "y": {}, "frame": {}, "dy": {}, "min_y": {}, "max_y": {}, "attribute": {}}})",
                       guardian.start.x, guardian.start.y, guardian.start.frame, guardian.start.dy, guardian.min_y,
                       guardian.max_y, guardian.attribute);
}

void write_guardians(const Cavern& cavern, Lines& members) {
    members.push_back(block("horizontal_guardians", lines_of_slots(cavern.horizontal_guardians, horizontal_text)));
    members.push_back(block("vertical_guardians", lines_of_slots(cavern.vertical_guardians, vertical_text)));
    members.push_back("\"item_pixels\": " + list(cavern.item_pixels));
    members.push_back(block("guardian_sprites", lines_of(cavern.guardian_sprites, list<core::Sprite>)));
    members.push_back(block("willy_sprites", lines_of(cavern.willy_sprites, list<core::Sprite>)));
    if (cavern.cavern_number == core::cavern::eugene) {
        members.push_back("\"eugene_sprite\": " + list(cavern.eugene_sprite));
    }
    if (cavern.cavern_number == core::cavern::with_picture) {
        const auto in_hex = [](const auto& line) { return fmt::format("\"{:02x}\"", fmt::join(line, "")); };
        members.push_back(block("picture", lines_of(cavern.picture, in_hex)));
    }
}

}  // namespace

std::string write_cavern(const World& world) {
    const auto& cavern = world.as<Cavern>();
    const core::Conveyor& conveyor = cavern.conveyor;

    Lines members{"\"name\": " + json_string(cavern.name), fmt::format("\"cavern_number\": {}", cavern.cavern_number)};
    write_layout(cavern, members);
    members.push_back(fmt::format(R"("conveyor": {{"direction": {}, "x": {}, "y": {}, "length": {}{}}})",
                                  static_cast<int>(conveyor.direction), conveyor.x, conveyor.y, conveyor.length,
                                  page_shift_text({.pixels = conveyor.pixel_page_shift})));
    members.push_back(block("items", lines_of_slots(cavern.items, item_text)));
    members.push_back("\"portal\": " + portal_text(cavern));
    members.push_back("\"willy\": " + willy_text(cavern.willy));
    members.push_back(fmt::format("\"air\": {},\n\"clock\": {}{}{}", cavern.air, cavern.clock,
                                  unless_zero("special_state", cavern.special_state),
                                  unless_zero("special_y", cavern.special_y)));
    if (!cavern.terrain_only) {
        write_guardians(cavern, members);
    }
    return fmt::format("{}", fmt::join(members, ",\n"));
}

}  // namespace lockstep::games::manic_miner
