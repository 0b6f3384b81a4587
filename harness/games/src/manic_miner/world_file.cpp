#include "formats/world_file.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <vector>

#include <fmt/ranges.h>

#include "formats/json_output.hpp"
#include "manic_miner/game.hpp"

namespace lockstep::games::manic_miner {
namespace {

bool continues_character(char byte) {
    return (static_cast<u8>(byte) & 0xC0U) == 0x80;
}

std::size_t length_of(std::string_view text) {
    return text.size() - as_unsigned(std::ranges::count_if(text, continues_character));
}

/// Splits UTF-8, so that a cavern can be drawn in any characters.
std::vector<std::string_view> characters_of(std::string_view text) {
    std::vector<std::string_view> characters;
    while (!text.empty()) {
        std::size_t size = 1;
        while (size < text.size() && continues_character(text[size])) {
            ++size;
        }
        characters.push_back(text.substr(0, size));
        text.remove_prefix(size);
    }
    return characters;
}

std::array<u8, port::cell_count> read_attributes(const JsonNode& root) {
    std::map<std::string_view, u8> legend;
    for (const JsonNode& entry : root["legend"].members()) {
        if (length_of(entry.key()) != 1) {
            entry.fail("expected a key of one character");
        }
        legend[entry.key()] = entry.integer<u8>();
    }
    std::array<u8, port::cell_count> attributes{};
    std::size_t cell = 0;
    for (const JsonNode& row : root["rows"].items(port::rows)) {
        if (const std::size_t length = length_of(row.text()); length != port::columns) {
            row.fail(fmt::format("expected {} characters, found {}", port::columns, length));
        }
        for (const std::string_view character : characters_of(row.text())) {
            const auto found = legend.find(character);
            if (found == legend.end()) {
                row.fail(
                    fmt::format("{} in column {} is not in the legend", in_quotes(character), cell % port::columns));
            }
            attributes[cell++] = found->second;
        }
    }
    return attributes;
}

port::Tiles read_tiles(const JsonNode& node) {
    node.allow_only(names_of(tile_kinds));
    port::Tiles tiles;
    for (const TileKind& kind : tile_kinds) {
        const JsonNode tile = node[kind.name];
        tile.allow_only({"attribute", "pixels"});
        tiles.*kind.tile = {tile["attribute"].integer<u8>(), tile["pixels"].integers<u8, port::cell_height>()};
    }
    return tiles;
}

u8 column(const JsonNode& node) {
    return node.integer<u8>(0, port::columns - 1);
}

u8 row(const JsonNode& node) {
    return node.integer<u8>(0, port::rows - 1);
}

u8 line(const JsonNode& node) {
    return node.integer<u8>(0, port::lines - 1);
}

template <class T = u8>
T integer_or(const JsonNode& node, std::string_view key, T usual = 0) {
    const auto given = node.find(key);
    return given ? given->integer<T>(std::numeric_limits<T>::min(), std::numeric_limits<T>::max()) : usual;
}

/// Only mods need the keys that this and read_page_shift read.
std::optional<u8> other_row(const JsonNode& node, std::string_view key, int last = port::rows - 1) {
    const auto given = node.find(key);
    return given ? std::optional(given->integer<u8>(0, last)) : std::nullopt;
}

port::PageShift read_page_shift(const JsonNode& node) {
    return {integer_or<i8>(node, "attribute_page_shift"), integer_or<i8>(node, "pixel_page_shift")};
}

port::Conveyor read_conveyor(const JsonNode& node) {
    node.allow_only({"direction", "x", "y", "length", "pixel_page_shift"});
    return {static_cast<port::ConveyorDirection>(node["direction"].integer<u8>()), column(node["x"]), row(node["y"]),
            node["length"].integer<u8>(), read_page_shift(node).pixels};
}

port::Placed read_placed(const JsonNode& node, int least_attribute, int most_attribute) {
    return {column(node["x"]), row(node["y"]), node["attribute"].integer<u8>(least_attribute, most_attribute),
            read_page_shift(node)};
}

port::WillyStart read_willy(const JsonNode& node) {
    node.allow_only({"cell_x", "y", "anim", "facing", "cell_y", "moving", "airborne", "jump_counter"});
    const auto moving = node.find("moving");
    return {column(node["cell_x"]),
            line(node["y"]),
            node["anim"].integer<u8>(),
            static_cast<port::Facing>(node["facing"].integer(0, 1)),
            other_row(node, "cell_y", port::last_row_in_scope),
            moving && moving->integer(0, 1) == 1,
            integer_or(node, "airborne"),
            integer_or(node, "jump_counter")};
}

// In the game's lists a first byte of 0 is an empty slot and 255 is the end, so nothing can have those attributes.

port::Placed read_item(const JsonNode& node) {
    node.allow_only({"x", "y", "attribute", "attribute_page_shift", "pixel_page_shift"});
    return read_placed(node, 1, 254);
}

std::optional<port::HorizontalGuardian> read_horizontal(const JsonNode& node) {
    if (node.is_null()) {
        return {};
    }
    node.allow_only({"x", "y", "frame", "min_x", "max_x", "slow", "attribute", "min_y", "max_y", "attribute_page_shift",
                     "pixel_page_shift"});
    const bool slow = node["slow"].integer(0, 1) == 1;
    return port::HorizontalGuardian{{column(node["x"]), row(node["y"]), node["frame"].integer<u8>()},
                                    column(node["min_x"]),
                                    column(node["max_x"]),
                                    slow,
                                    node["attribute"].integer<u8>(slow ? 0 : 1, slow ? 126 : 127),
                                    other_row(node, "min_y"),
                                    other_row(node, "max_y"),
                                    read_page_shift(node)};
}

port::VerticalGuardian read_vertical(const JsonNode& node, u8 cavern_number) {
    if (cavern_number == port::cavern::eugene) {
        node.fail("cavern 4 keeps Eugene's sprite where its vertical guardians would be");
    }
    node.allow_only({"x", "y", "frame", "dy", "min_y", "max_y", "attribute"});
    return {{node["x"].integer<u8>(), node["y"].integer<u8>(), node["frame"].integer<u8>(),
             node["dy"].integer<i8>(-128, 127)},
            node["min_y"].integer<u8>(),
            node["max_y"].integer<u8>(),
            node["attribute"].integer<u8>(0, 254)};
}

template <class Slots, class Read>
void read_slots(const std::optional<JsonNode>& list, Slots& slots, Read read) {
    if (list) {
        std::ranges::transform(list->items(0, slots.size()), slots.begin(), read);
    }
}

port::Sprite read_sprite(const JsonNode& node) {
    return node.integers<u16, std::tuple_size_v<port::Sprite>>();
}

void read_portal(const JsonNode& node, Cavern& cavern) {
    node.allow_only({"x", "y", "attribute", "attribute_page_shift", "pixel_address", "sprite"});
    cavern.portal = read_placed(node, 0, 255);
    if (const auto address = node.find("pixel_address")) {
        cavern.portal_pixel_address = address->integer<u16>();
    }
    if (const auto sprite = node.find("sprite")) {
        cavern.portal_sprite = read_sprite(*sprite);
    }
}

port::SpriteSet read_sprites(const JsonNode& node) {
    port::SpriteSet sprites{};
    std::ranges::transform(node.items(sprites.size()), sprites.begin(), read_sprite);
    return sprites;
}

port::Picture::value_type read_picture_line(const JsonNode& node) {
    const std::string_view digits = node.text();
    port::Picture::value_type bytes{};
    if (digits.size() != 2 * bytes.size()) {
        node.fail(fmt::format("expected {} hexadecimal digits, found {}", 2 * bytes.size(), digits.size()));
    }
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const char* const pair = &digits[2 * i];
        if (std::from_chars(pair, pair + 2, bytes[i], 16).ptr != pair + 2) {
            node.fail(fmt::format("byte {} is not two hexadecimal digits", i));
        }
    }
    return bytes;
}

/// Collisions are found in the pixels, so a cavern with anything to collide with must have its graphics.
void read_graphics(const JsonNode& root, Cavern& cavern) {
    const auto table = [&](std::string_view key, bool needed) { return needed ? root[key] : root.find(key); };
    const auto any = [](const auto& slots) {
        return std::ranges::any_of(slots, [](const auto& slot) { return slot.has_value(); });
    };
    const u8 number = cavern.cavern_number;
    const bool guardians =
        any(cavern.horizontal_guardians) || any(cavern.vertical_guardians) || port::cavern::has_kong_beast(number);
    const bool eugene = number == port::cavern::eugene;

    if (const auto node = table("guardian_sprites", guardians)) {
        cavern.guardian_sprites = read_sprites(*node);
    }
    if (const auto node = table("willy_sprites", guardians || eugene)) {
        cavern.willy_sprites = read_sprites(*node);
    }
    if (const auto node = table("item_pixels", guardians || eugene)) {
        cavern.item_pixels = node->integers<u8, port::cell_height>();
    }
    if (const auto node = table("eugene_sprite", eugene)) {
        if (!eugene) {
            node->fail("only cavern 4 has Eugene");
        }
        cavern.eugene_sprite = read_sprite(*node);
    }
    if (const auto node = table("picture", number == port::cavern::with_picture)) {
        if (number != port::cavern::with_picture) {
            node->fail("only cavern 19 has a picture");
        }
        std::ranges::transform(node->items(cavern.picture.size()), cavern.picture.begin(), read_picture_line);
    }
}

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
    std::vector<std::string> rows(port::rows);
    for (std::size_t cell = 0; cell < port::cell_count; ++cell) {
        rows[cell / port::columns] += symbols.at(cavern.attributes[cell]);
    }
    json["rows"] = rows;
    for (const auto& [attribute, symbol] : symbols) {
        json["legend"][symbol] = attribute;
    }
    for (const TileKind& kind : tile_kinds) {
        const port::Tile& tile = cavern.tiles.*kind.tile;
        json["tiles"][std::string(kind.name)] = {{"attribute", tile.attribute}, {"pixels", tile.pixels}};
    }
}

/// Only mods have these members, so each is left out where it has its usual value.
void add_unusual(Json& json, const char* key, std::optional<int> value, std::optional<int> usual = std::nullopt) {
    if (value && value != usual) {
        json[key] = *value;
    }
}

Json with_page_shift(Json json, port::PageShift shift) {
    add_unusual(json, "attribute_page_shift", shift.attribute, 0);
    add_unusual(json, "pixel_page_shift", shift.pixels, 0);
    return json;
}

Json placed_json(const port::Placed& placed) {
    return with_page_shift({{"x", placed.x}, {"y", placed.y}, {"attribute", placed.attribute}}, placed.page_shift);
}

Json willy_json(const port::WillyStart& willy) {
    Json json{{"cell_x", willy.cell_x}, {"y", willy.y}, {"anim", willy.anim}, {"facing", willy.facing}};
    add_unusual(json, "cell_y", willy.cell_y);
    add_unusual(json, "moving", willy.moving ? 1 : 0, 0);
    add_unusual(json, "airborne", willy.airborne, 0);
    add_unusual(json, "jump_counter", willy.jump_counter, 0);
    return json;
}

Json horizontal_json(const port::HorizontalGuardian& guardian) {
    Json json{{"x", guardian.start.x},          {"y", guardian.start.y},   {"frame", guardian.start.frame},
              {"min_x", guardian.min_x},        {"max_x", guardian.max_x}, {"slow", guardian.slow ? 1 : 0},
              {"attribute", guardian.attribute}};
    add_unusual(json, "min_y", guardian.min_y);
    add_unusual(json, "max_y", guardian.max_y);
    return with_page_shift(std::move(json), guardian.page_shift);
}

Json vertical_json(const port::VerticalGuardian& guardian) {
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
    if (cavern.cavern_number == port::cavern::eugene) {
        json["eugene_sprite"] = cavern.eugene_sprite;
    }
    if (cavern.cavern_number == port::cavern::with_picture) {
        json["picture"] =
            json_list(cavern.picture, [](const auto& line) { return fmt::format("{:02x}", fmt::join(line, "")); });
    }
}

}  // namespace

World read_world(const JsonNode& root) {
    const std::vector<std::string_view> beyond_terrain{
        "horizontal_guardians", "vertical_guardians", "guardian_sprites", "willy_sprites",
        "item_pixels",          "eugene_sprite",      "picture"};
    std::vector<std::string_view> keys{"name",     "cavern_number", "rows",     "legend", "tiles",
                                       "conveyor", "items",         "portal",   "willy",  "air",
                                       "clock",    "special_state", "special_y"};
    keys.insert(keys.end(), beyond_terrain.begin(), beyond_terrain.end());
    allow_world_keys(root, keys);

    Cavern cavern;
    if (const auto name = root.find("name")) {
        cavern.name = name->text();
    }
    if (const auto number = root.find("cavern_number")) {
        cavern.cavern_number = number->integer<u8>(0, port::cavern::count - 1);
    }
    cavern.attributes = read_attributes(root);
    cavern.tiles = read_tiles(root["tiles"]);
    cavern.conveyor = read_conveyor(root["conveyor"]);
    read_slots(root["items"], cavern.items, read_item);
    read_portal(root["portal"], cavern);
    cavern.willy = read_willy(root["willy"]);
    cavern.air = integer_or(root, "air", cavern.air);
    cavern.clock = integer_or(root, "clock", cavern.clock);
    cavern.special_state = integer_or(root, "special_state");
    cavern.special_y = integer_or(root, "special_y");

    cavern.terrain_only = std::ranges::none_of(beyond_terrain, [&](auto key) { return root.find(key).has_value(); });
    read_slots(root.find("horizontal_guardians"), cavern.horizontal_guardians, read_horizontal);
    read_slots(root.find("vertical_guardians"), cavern.vertical_guardians,
               [&](const JsonNode& node) { return read_vertical(node, cavern.cavern_number); });
    read_graphics(root, cavern);
    return World::of(std::move(cavern));
}

Json write_world(const World& world) {
    const auto& cavern = world.as<Cavern>();
    const port::Conveyor& conveyor = cavern.conveyor;
    Json json{{"name", cavern.name}, {"cavern_number", cavern.cavern_number}};
    write_layout(cavern, json);
    json["conveyor"] = with_page_shift(
        {{"direction", conveyor.direction}, {"x", conveyor.x}, {"y", conveyor.y}, {"length", conveyor.length}},
        {.pixels = conveyor.pixel_page_shift});
    json["items"] = slots_json(cavern.items, placed_json);
    json["portal"] = placed_json(cavern.portal);
    add_unusual(json["portal"], "pixel_address", cavern.portal_pixel_address);
    if (cavern.portal_sprite != port::Sprite{}) {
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
