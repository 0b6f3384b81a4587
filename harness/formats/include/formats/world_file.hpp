// World files: a header that all games share, and the game's own keys.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "formats/json.hpp"
#include "model/game.hpp"

namespace lockstep {

/// The version of scenarios, worlds and saved calls.
inline constexpr int format_version = 1;

/// World::start in a file. It is not `start`, by which a scenario is known.
inline constexpr std::string_view level_start_key = "level_start";

void check_version(const JsonNode& root);

/// What any of our JSON files begins with: `format`, and those of the texts that are not empty.
Json file_header(std::initializer_list<std::pair<const char*, std::string>> texts);

/// Checks `format`, and finds the game that any of our JSON files names.
const Game& game_of(const JsonNode& root, std::span<const Game> games);

World read_world(const Game& game, const std::filesystem::path& path);
World read_world(const Game& game, const JsonNode& root);
std::string world_text(const Game& game, const World& world);

struct ImportedWorld {
    const Game* game;
    World world;
    std::vector<std::string> warnings;
};

/// From another program's file, such as a mesh. Nothing if no game reads its kind.
std::optional<ImportedWorld> import_world(const std::filesystem::path& path, std::string_view text,
                                          std::span<const Game> games, const MeshOptions& options = {});

/// For Game::read_world: refuses any key but these and the header's.
void allow_world_keys(const JsonNode& root, std::vector<std::string_view> keys);

}  // namespace lockstep
