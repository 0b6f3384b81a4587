// A mesh as a file gives it, and the readers that make one.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/game.hpp"
#include "sm64/port.hpp"
#include "triangulation.hpp"

namespace lockstep::games::sm64 {

/// Counts what an import leaves out or takes as something else, by cause.
class Losses {
public:
    /// `noun` is what is counted, in the singular.
    void add(std::string_view cause, std::string_view noun, std::size_t count = 1);
    /// `CAUSE (3 triangles)`
    std::vector<std::string> lines() const;

private:
    std::map<std::pair<std::string, std::string>, std::size_t> counts_;
};

struct DrawnMesh {
    std::vector<Point> points;  ///< Scaled, and not yet rounded.
    port::Mesh mesh;            ///< Without its vertices.
    bool in_game_units = false;
    std::string about;
    Losses losses;
    std::vector<std::string> warnings;
};

/// Throws Error, with the cause alone, unless the product rounds to 16 bits.
double scaled(double coordinate, const MeshOptions& options);

/// A decompilation's collision.inc.c, as the US release compiles it.
DrawnMesh read_collision_source(const std::filesystem::path& path, std::string_view text, const MeshOptions& options);

/// A Wavefront .obj. A material that is named after a surface type gives its faces that type.
DrawnMesh read_wavefront(const std::filesystem::path& path, std::string_view text, const MeshOptions& options);

}  // namespace lockstep::games::sm64
