#include "formats/world_file.hpp"

#include <algorithm>
#include <bitset>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "formats/json_output.hpp"
#include "formats/number.hpp"
#include "sonic1/game.hpp"

namespace lockstep::games::sonic1 {
namespace {

using ChunkSet = std::bitset<128>;

port::Bounds read_bounds(const JsonNode& node) {
    node.allow_only({"left", "right", "bottom", "screen_locked"});
    const auto locked = node.find("screen_locked");
    return {node["left"].integer<u16>(), node["right"].integer<u16>(), node["bottom"].integer<i16>(),
            locked && locked->boolean()};
}

port::SpecialChunks read_special_chunks(const JsonNode& node) {
    node.allow_only({"loop", "loop_air_reset", "tunnels"});
    return {node["loop"].integer<u8>(), node["loop_air_reset"].integer<u8>(), node["tunnels"].integers<u8, 2>()};
}

/// Each table is read before the one that points into it, and returns which of its entries there are.
std::size_t read_shapes(const JsonNode& node, Terrain& terrain) {
    std::size_t count = 0;
    for (const JsonNode& shape : node.items(0, terrain.shapes.size())) {
        shape.allow_only({"angle", "heights", "widths"});
        terrain.shapes[count++] = {shape["angle"].integer<u8>(), shape["heights"].integers<i8, 16>(-128, 127),
                                   shape["widths"].integers<i8, 16>(-128, 127)};
    }
    return count;
}

std::size_t read_block_shapes(const JsonNode& node, std::size_t shapes, Terrain& terrain) {
    std::size_t count = 0;
    for (const JsonNode& entry : node.items(0, terrain.block_shapes.size())) {
        const u8 shape = entry.integer<u8>();
        if (shape != 0 && shape >= shapes) {
            entry.fail(fmt::format("there is no shape {}: \"shapes\" has {} entries", shape, shapes));
        }
        terrain.block_shapes[count++] = shape;
    }
    return count;
}

std::size_t chunk_number(const JsonNode& chunk) {
    const std::string_view key = chunk.key();
    const std::size_t number = parse_all<std::size_t>(key).value_or(0);
    if (number < 1 || number >= ChunkSet().size() || key != std::to_string(number)) {
        chunk.fail("expected a chunk number from 1 to 127 as the key");
    }
    return number;
}

ChunkSet read_chunks(const JsonNode& node, std::size_t blocks, Terrain& terrain) {
    ChunkSet given;
    for (const JsonNode& chunk : node.members()) {
        const std::size_t number = chunk_number(chunk);
        given.set(number);
        auto* row = terrain.chunks[number].data();
        for (const JsonNode& cells : chunk.items(16)) {
            *row = cells.integers<port::Cell, 16>();
            for (std::size_t column = 0; column < row->size(); ++column) {
                if (const unsigned block = (*row)[column] & port::cell::block; block != 0 && block >= blocks) {
                    cells.items()[column].fail(
                        fmt::format("there is no block {}: \"block_shapes\" has {} entries", block, blocks));
                }
            }
            ++row;
        }
    }
    return given;
}

u8 read_layout_byte(const JsonNode& entry, const ChunkSet& chunks) {
    const u8 byte = entry.integer<u8>();
    if (byte == 0) {
        return byte;
    }
    if (const int chunk = chunk_named(byte, false); !chunks[as_unsigned(chunk)]) {
        entry.fail(fmt::format("there is no chunk {} in \"chunks\"", chunk));
    }
    if (const int chunk = chunk_named(byte, true); !chunks[as_unsigned(chunk)]) {
        entry.fail(fmt::format("there is no chunk {} in \"chunks\", which {} needs for its low plane", chunk, byte));
    }
    return byte;
}

void read_layout(const JsonNode& node, const ChunkSet& chunks, Terrain& terrain) {
    auto* row = terrain.layout.data();
    for (const JsonNode& bytes : node.items(0, terrain.layout.size())) {
        std::ranges::transform(bytes.items(0, row->size()), row->begin(),
                               [&](const JsonNode& entry) { return read_layout_byte(entry, chunks); });
        ++row;
    }
}

/// The first release gave an imported act's start only in words.
std::vector<NamedValue> start_told_in(std::string_view about) {
    const auto number_after = [&about](std::string_view words) -> std::optional<Value> {
        const std::size_t at = about.find(words);
        about.remove_prefix(at == std::string_view::npos ? about.size() : at + words.size());
        const auto number = parse_all<u16>(about.substr(0, about.find_first_not_of("0123456789")));
        return number ? std::optional<Value>(as_signed(*number)) : std::nullopt;
    };
    const auto x = number_after("The act starts at x ");
    const auto y = number_after(", y ");
    return x && y ? std::vector<NamedValue>{{"x", *x}, {"y", *y}} : std::vector<NamedValue>();
}

/// The entries up to the last that is not blank, and at least `needed`.
template <class T, std::size_t Count>
std::span<const T> trimmed(const std::array<T, Count>& table, std::size_t needed = 0) {
    std::size_t size = Count;
    while (size > needed && table[size - 1] == T{}) {
        --size;
    }
    return std::span(table).first(size);
}

Json numbers(const auto& items) {
    return json_list(items, [](int number) { return number; });
}

Json chunk_json(const port::Chunk& chunk) {
    return json_list(chunk, [](const auto& row) { return numbers(row); });
}

Json chunks_json(const Terrain& terrain) {
    ChunkSet named;
    for (const auto& row : terrain.layout) {
        for (const u8 byte : row) {
            named.set(as_unsigned(chunk_named(byte, false))).set(as_unsigned(chunk_named(byte, true)));
        }
    }
    Json chunks = Json::object();
    for (std::size_t number = 1; number < named.size(); ++number) {
        if (named[number] || terrain.chunks[number] != port::Chunk{}) {
            chunks[std::to_string(number)] = chunk_json(terrain.chunks[number]);
        }
    }
    return chunks;
}

Json bounds_json(const port::Bounds& bounds) {
    return {{"left", bounds.left},
            {"right", bounds.right},
            {"bottom", bounds.bottom},
            {"screen_locked", bounds.screen_locked}};
}

std::size_t blocks_named(const Terrain& terrain) {
    std::size_t highest = 0;
    for (const port::Chunk& chunk : terrain.chunks) {
        for (const auto& row : chunk) {
            for (const port::Cell cell : row) {
                highest = std::max<std::size_t>(highest, cell & port::cell::block);
            }
        }
    }
    return highest + 1;
}

/// Each costs as much memory as a world.
constexpr std::size_t most_rewritten_terrains = 1024;

/// The terrain with a scene's `layout` and `chunks` in it.
Terrain rewritten(Terrain terrain, const JsonNode& scene) {
    if (const auto chunks = scene.find("chunks")) {
        read_chunks(*chunks, terrain.block_shapes.size(), terrain);
    }
    if (const auto layout = scene.find("layout")) {
        for (const JsonNode& change : layout->items()) {
            const std::vector<JsonNode> parts = change.items(3);
            terrain.layout[parts[0].integer<u8>(0, 7)][parts[1].integer<u8>(0, 127)] =
                read_layout_byte(parts[2], ChunkSet().set().reset(0));
        }
    }
    return terrain;
}

/// The `layout` and `chunks` that turn one terrain into the other.
Json rewrites_json(const Terrain& from, const Terrain& to) {
    Json json = Json::object();
    for (std::size_t row = 0; row < to.layout.size(); ++row) {
        for (std::size_t column = 0; column < to.layout[row].size(); ++column) {
            if (to.layout[row][column] != from.layout[row][column]) {
                json["layout"].push_back({row, column, to.layout[row][column]});
            }
        }
    }
    for (std::size_t number = 1; number < to.chunks.size(); ++number) {
        if (to.chunks[number] != from.chunks[number]) {
            json["chunks"][std::to_string(number)] = chunk_json(to.chunks[number]);
        }
    }
    return json;
}

std::vector<Scene> scenes_in(const std::vector<JsonNode>& nodes, const World& world) {
    const Surroundings own = surroundings_of(world);
    std::vector<std::shared_ptr<const Terrain>> terrains;
    std::vector<Scene> scenes;
    for (const JsonNode& node : nodes) {
        node.allow_only({"bounds", "water_level", "layout", "chunks"});
        Surroundings around = own;
        if (const auto bounds = node.find("bounds")) {
            around.limits.bounds = read_bounds(*bounds);
        }
        if (const auto level = node.find("water_level")) {
            if (!own.limits.water_level) {
                level->fail("the world has no water for a scene to move");
            }
            around.limits.water_level = level->integer<i16>();
        }
        if (node.find("layout") || node.find("chunks")) {
            const Terrain terrain = rewritten(*own.terrain, node);
            if (terrains.empty() || *terrains.back() != terrain) {
                terrains.push_back(std::make_shared<const Terrain>(terrain));
            }
            if (terrains.size() > most_rewritten_terrains) {
                node.fail(fmt::format("this goes past the limit of {} changes of terrain", most_rewritten_terrains));
            }
            around.terrain = terrains.back();
        }
        scenes.push_back(Scene::of(std::move(around)));
    }
    return scenes;
}

}  // namespace

World read_world(const JsonNode& root) {
    allow_world_keys(root, {"bounds", "water_level", "special_chunks", "layout", "chunks", "block_shapes", "shapes"});
    Terrain terrain;
    terrain.bounds = read_bounds(root["bounds"]);
    if (const auto level = root.find("water_level")) {
        terrain.water_level = level->integer<i16>();
    }
    if (const auto special = root.find("special_chunks")) {
        terrain.special_chunks = read_special_chunks(*special);
    }
    const std::size_t shapes = read_shapes(root["shapes"], terrain);
    const std::size_t blocks = read_block_shapes(root["block_shapes"], shapes, terrain);
    const ChunkSet chunks = read_chunks(root["chunks"], blocks, terrain);
    read_layout(root["layout"], chunks, terrain);
    World world = World::of(terrain);
    if (const auto about = root.find("about")) {
        world.start = start_told_in(about->text());
    }
    return world;
}

Json write_world(const World& world) {
    const auto& terrain = world.as<Terrain>();
    Json json{{"bounds", bounds_json(terrain.bounds)},
              {"water_level", terrain.water_level ? Json(*terrain.water_level) : Json()},
              {"special_chunks", nullptr}};
    if (const auto& special = terrain.special_chunks) {
        json["special_chunks"] = {{"loop", special->loop},
                                  {"loop_air_reset", special->loop_air_reset},
                                  {"tunnels", numbers(special->tunnels)}};
    }
    json["layout"] = json_list(trimmed(terrain.layout), [](const auto& row) { return numbers(trimmed(row)); });
    json["chunks"] = chunks_json(terrain);
    json["block_shapes"] = numbers(trimmed(terrain.block_shapes, blocks_named(terrain)));
    const std::size_t shapes_named = *std::ranges::max_element(terrain.block_shapes) + 1U;
    json["shapes"] = json_list(trimmed(terrain.shapes, shapes_named), [](const port::Shape& shape) {
        return Json{{"angle", shape.angle}, {"heights", numbers(shape.heights)}, {"widths", numbers(shape.widths)}};
    });
    return json;
}

std::vector<Scene> read_scenes(const JsonNode& list, const World& world) {
    return scenes_in(list.items(), world);
}

Scene read_scene(const JsonNode& node, const World& world) {
    return scenes_in({node}, world).front();
}

Json write_scene(const Scene& scene, const World& world) {
    return write_scenes({&scene, 1}, world).front();
}

Json write_scenes(std::span<const Scene> scenes, const World& world) {
    const Surroundings own = surroundings_of(world);
    Json list = Json::array();
    for (const Scene& scene : scenes) {
        const auto [terrain, limits] = surroundings_of(world, scene);
        Json json = rewrites_json(*own.terrain, *terrain);
        if (limits.bounds != own.limits.bounds) {
            json["bounds"] = bounds_json(limits.bounds);
        }
        if (limits.water_level && limits.water_level != own.limits.water_level) {
            json["water_level"] = *limits.water_level;
        }
        list.push_back(std::move(json));
    }
    return list;
}

World with_scene(const World& world, const Scene& scene) {
    const Surroundings around = surroundings_of(world, scene);
    Terrain terrain = *around.terrain;
    terrain.bounds = around.limits.bounds;
    terrain.water_level = around.limits.water_level;
    World changed = world;
    changed.data = World::of(terrain).data;
    return changed;
}

}  // namespace lockstep::games::sonic1
