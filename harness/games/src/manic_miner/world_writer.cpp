#include <algorithm>
#include <map>

#include <fmt/ranges.h>

#include "formats/json_output.hpp"
#include "manic_miner/cavern.hpp"

namespace lockstep::games::manic_miner {
namespace {

/// Empty slots are `null`, and those at the end are left out.
template <class Slots, class Write>
Json slots_json(const Slots& slots, Write write) {
    Json list = json_list(slots, [&](const auto& slot) { return slot ? write(*slot) : Json(); });
    while (!list.empty() && list.back().is_null()) {
        list.erase(list.size() - 1);
    }
    return list;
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

void write_layout(const Cavern& cavern, Json& json) {
    const auto symbols = choose_symbols(cavern);
    std::vector<std::string> rows(core::rows);
    for (std::size_t cell = 0; cell < core::cell_count; ++cell) {
        rows[cell / core::columns] += symbols.at(cavern.attributes[cell]);
    }
    json["rows"] = rows;
    for (const auto& [attribute, symbol] : symbols) {
        json["legend"][symbol] = attribute;
    }
    for (const TileKind& kind : tile_kinds) {
        const core::Tile& tile = cavern.tiles.*kind.tile;
        json["tiles"][std::string(kind.name)] = {{"attribute", tile.attribute}, {"pixels", tile.pixels}};
    }
}

/// Only mods have these members, so each is left out where it has its usual value.
void add_unusual(Json& json, const char* key, std::optional<int> value, std::optional<int> usual = std::nullopt) {
    if (value && value != usual) {
        json[key] = *value;
    }
}

Json with_page_shift(Json json, core::PageShift shift) {
    add_unusual(json, "attribute_page_shift", shift.attribute, 0);
    add_unusual(json, "pixel_page_shift", shift.pixels, 0);
    return json;
}

Json placed_json(const core::Placed& placed) {
    return with_page_shift({{"x", placed.x}, {"y", placed.y}, {"attribute", placed.attribute}}, placed.page_shift);
}

Json willy_json(const core::WillyStart& willy) {
    Json json{{"cell_x", willy.cell_x}, {"y", willy.y}, {"anim", willy.anim}, {"facing", willy.facing}};
    add_unusual(json, "cell_y", willy.cell_y);
    add_unusual(json, "moving", willy.moving ? 1 : 0, 0);
    add_unusual(json, "airborne", willy.airborne, 0);
    add_unusual(json, "jump_counter", willy.jump_counter, 0);
    return json;
}

Json horizontal_json(const core::HorizontalGuardian& guardian) {
    Json json{{"x", guardian.start.x},          {"y", guardian.start.y},   {"frame", guardian.start.frame},
              {"min_x", guardian.min_x},        {"max_x", guardian.max_x}, {"slow", guardian.slow ? 1 : 0},
              {"attribute", guardian.attribute}};
    add_unusual(json, "min_y", guardian.min_y);
    add_unusual(json, "max_y", guardian.max_y);
    return with_page_shift(std::move(json), guardian.page_shift);
}

Json vertical_json(const core::VerticalGuardian& guardian) {
    return {{"x", guardian.start.x},          {"y", guardian.start.y},   {"frame", guardian.start.frame},
            {"dy", guardian.start.dy},        {"min_y", guardian.min_y}, {"max_y", guardian.max_y},
            {"attribute", guardian.attribute}};
}

void write_guardians(const Cavern& cavern, Json& json) {
    json["horizontal_guardians"] = slots_json(cavern.horizontal_guardians, horizontal_json);
    json["vertical_guardians"] = slots_json(cavern.vertical_guardians, vertical_json);
    json["item_pixels"] = cavern.item_pixels;
    json["guardian_sprites"] = cavern.guardian_sprites;
    json["willy_sprites"] = cavern.willy_sprites;
    if (cavern.cavern_number == core::cavern::eugene) {
        json["eugene_sprite"] = cavern.eugene_sprite;
    }
    if (cavern.cavern_number == core::cavern::with_picture) {
        json["picture"] =
            json_list(cavern.picture, [](const auto& line) { return fmt::format("{:02x}", fmt::join(line, "")); });
    }
}

}  // namespace

Json write_cavern(const World& world) {
    const auto& cavern = world.as<Cavern>();
    const core::Conveyor& conveyor = cavern.conveyor;
    Json json{{"name", cavern.name}, {"cavern_number", cavern.cavern_number}};
    write_layout(cavern, json);
    json["conveyor"] = with_page_shift(
        {{"direction", conveyor.direction}, {"x", conveyor.x}, {"y", conveyor.y}, {"length", conveyor.length}},
        {.pixels = conveyor.pixel_page_shift});
    json["items"] = slots_json(cavern.items, placed_json);
    json["portal"] = placed_json(cavern.portal);
    add_unusual(json["portal"], "pixel_address", cavern.portal_pixel_address);
    if (cavern.portal_sprite != core::Sprite{}) {
        json["portal"]["sprite"] = cavern.portal_sprite;
    }
    json["willy"] = willy_json(cavern.willy);
    json["air"] = cavern.air;
    json["clock"] = cavern.clock;
    add_unusual(json, "special_state", cavern.special_state, 0);
    add_unusual(json, "special_y", cavern.special_y, 0);
    if (!cavern.terrain_only) {
        write_guardians(cavern, json);
    }
    return json;
}

}  // namespace lockstep::games::manic_miner
