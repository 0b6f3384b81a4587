// Short names for core's Sonic, whose World is not the harness's.
#pragma once

#include "core_game.hpp"
#include "lockstep/sonic1/routines.hpp"
#include "lockstep/sonic1/step.hpp"

namespace lockstep::games::sonic1 {

namespace port = lockstep::sonic1;
using Terrain = port::World;
using Description = CoreGame<port::State, Terrain>;

/// What the harness's Scene holds. It stands by itself, so any world of the same level can take it.
struct Surroundings {
    /// For its layout and chunks, which a level may rewrite. Scenes share it for as long as they stay the same.
    std::shared_ptr<const Terrain> terrain;
    port::Scene limits;

    bool operator==(const Surroundings&) const = default;
};

/// An empty scene is the world's own.
inline Surroundings surroundings_of(const World& world, const Scene& scene = {}) {
    if (scene.data) {
        return scene.as<Surroundings>();
    }
    const auto terrain = std::static_pointer_cast<const Terrain>(world.data);
    return {terrain, {terrain->bounds, terrain->water_level}};
}

inline constexpr std::string_view jumped_exit = "jumped";

/// What the console's RAM has room for. A world on the reference alone may use up to 127.
inline constexpr int most_chunks_in_ram = 82;

/// The chunk that a layout byte names on either plane.
constexpr int chunk_named(u8 layout_byte, bool low_plane) {
    const int chunk = layout_byte & ~Terrain::two_planes;
    return low_plane && chunk != layout_byte ? port::low_plane_chunk(chunk) : chunk;
}

}  // namespace lockstep::games::sonic1
