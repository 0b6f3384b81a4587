#include "formats/world_file.hpp"

#include <fmt/format.h>

#include "formats/file.hpp"
#include "formats/json_output.hpp"
#include "formats/state_json.hpp"

namespace lockstep {
namespace {

std::vector<NamedValue> read_level_start(const JsonNode& object, const Fields& fields) {
    Values state = fields.initial_values();
    std::vector<NamedValue> start;
    for (const Field* field : read_state(object, fields, state, Bounds::checked)) {
        if (field->role == Role::derived || field->count != 1) {
            object[field->name].fail("a level's start cannot set an array, or a field that follows from others");
        }
        start.push_back({field->name, state[field->slot]});
    }
    return start;
}

}  // namespace

void check_version(const JsonNode& root) {
    const JsonNode format = root["format"];
    if (format.integer() != format_version) {
        format.fail(fmt::format("this lockstep reads format {}, not {}", format_version, format.integer()));
    }
}

Json file_header(std::initializer_list<std::pair<const char*, std::string>> texts) {
    Json header{{"format", format_version}};
    for (const auto& [key, text] : texts) {
        if (!text.empty()) {
            header[key] = text;
        }
    }
    return header;
}

const Game& game_of(const JsonNode& root, std::span<const Game> games) {
    check_version(root);
    return root["game"].choice("game", games);
}

World read_world(const Game& game, const JsonNode& root) {
    check_version(root);
    if (const JsonNode name = root["game"]; name.text() != game.name) {
        name.fail(fmt::format("expected a world of {}, found one of {}", game.name, in_quotes(name.text())));
    }
    if (!game.has_world()) {
        root.fail(game.name + " has no worlds");
    }
    World world = game.read_world(root);
    if (const auto about = root.find("about")) {
        world.about = about->text();
    }
    if (const auto level = root.find("level")) {
        world.level = level->text();
    }
    if (const auto start = root.find(level_start_key)) {
        world.start = read_level_start(*start, game.fields);
    }
    return world;
}

World read_world(const Game& game, const std::filesystem::path& path) {
    World world = read_world(game, JsonDocument(path).root());
    world.path = path;
    return world;
}

std::string world_text(const Game& game, const World& world) {
    Json json = file_header({{"game", game.name}, {"about", world.about}, {"level", world.level}});
    for (const auto& [field, value] : world.start) {
        json[std::string(level_start_key)][field] = json_of(game.fields.at(field).type, value);
    }
    Json members = game.write_world(world);
    for (const auto& [key, member] : members.items()) {
        json[key] = std::move(member);
    }
    return json_file(json);
}

std::optional<ImportedWorld> import_world(const std::filesystem::path& path, std::string_view text,
                                          std::span<const Game> games, const MeshOptions& options) {
    for (const Game& game : games) {
        if (auto mesh = game.import_world ? game.import_world(path, text, options) : std::nullopt) {
            return ImportedWorld{&game, std::move(mesh->world), std::move(mesh->warnings)};
        }
    }
    return std::nullopt;
}

void allow_world_keys(const JsonNode& root, std::vector<std::string_view> keys) {
    keys.insert(keys.end(), {"format", "game", "about", "level", level_start_key});
    root.allow_only(keys);
}

}  // namespace lockstep
