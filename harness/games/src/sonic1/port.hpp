// Short names for core's Sonic, whose World is not the harness's.
#pragma once

#include "core_game.hpp"
#include "lockstep/sonic1/routines.hpp"
#include "lockstep/sonic1/step.hpp"

namespace lockstep::games::sonic1 {

namespace port = lockstep::sonic1;
using Terrain = port::World;
using Description = CoreGame<port::State, Terrain>;

inline constexpr std::string_view jumped_exit = "jumped";

/// What the console's RAM has room for. A world on the reference alone may use up to 127.
inline constexpr int most_chunks_in_ram = 82;

/// The chunk that a layout byte names on either plane.
constexpr int chunk_named(u8 layout_byte, bool low_plane) {
    const int chunk = layout_byte & ~Terrain::two_planes;
    return low_plane && chunk != layout_byte ? port::low_plane_chunk(chunk) : chunk;
}

}  // namespace lockstep::games::sonic1
