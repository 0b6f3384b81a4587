// A mesh as a file gives it, the readers that make one, and the names that they share.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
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

// The decompilation's names of surface types, and HackerSM64's.

inline constexpr std::string_view surface_prefix = "SURFACE_";

/// `name` is spelt as in C: `SURFACE_BURNING`.
std::optional<port::SurfaceType> surface_type_named(std::string_view name);

/// Whether the released game has a name for it.
bool is_retail(port::SurfaceType type);

/// HackerSM64's water surfaces, which are not solid.
bool is_water_surface(std::string_view name);

/// Whether two letters at most keep an unknown name from being a known one.
bool is_misspelt_surface(std::string_view name);

/// `unknown surface type "SURFACE_ISE"; did you mean "SURFACE_ICE"?`
std::string unknown_surface(std::string_view name);

}  // namespace lockstep::games::sm64
