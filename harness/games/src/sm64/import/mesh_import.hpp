// Worlds from the meshes that users have.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "model/game.hpp"

namespace lockstep::games::sm64 {

/// Game::import_world. `level` may name one of a collision file's arrays.
std::optional<MeshImport> import_mesh(const std::filesystem::path& path, std::string_view text,
                                      const MeshOptions& options);

/// Game::world_warnings: how many triangles lie outside the game's grid.
std::vector<std::string> out_of_bounds(const World& world);

}  // namespace lockstep::games::sm64
