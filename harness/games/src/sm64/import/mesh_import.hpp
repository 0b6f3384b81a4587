// Worlds from the meshes that users have.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "model/game.hpp"
#include "sm64/port.hpp"

namespace lockstep::games::sm64 {

/// Game::import_world. `level` may name one of a collision file's arrays.
std::optional<MeshImport> import_mesh(const std::filesystem::path& path, std::string_view text,
                                      const MeshOptions& options);

struct ImportedMesh {
    port::Mesh mesh;
    std::string about;
};

/// A decompilation's collision.inc.c, as the US release compiles it. The terrain type comes from the level's script.c
/// if that is in its usual place.
ImportedMesh read_collision_source(const std::filesystem::path& path, std::string_view text, std::string_view array);

/// A Wavefront .obj. A material that is named after a surface type gives its faces that type.
ImportedMesh read_wavefront(const std::filesystem::path& path, std::string_view text);

/// `name` is the decompilation's: `SURFACE_BURNING`. Throws Error, with the cause alone, if there is no such type.
port::SurfaceType surface_type_named(std::string_view name);

}  // namespace lockstep::games::sm64
