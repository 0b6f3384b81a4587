// Looking things up in a world.
#pragma once

#include "lockstep/sonic1/world.hpp"

namespace lockstep::sonic1 {

/// Coordinates are masked, not checked, so the terrain repeats every 32768 px of x and 2048 px of y.
inline u8 layout_byte_at(const World& world, i16 x, i16 y) {
    return world.layout[as_unsigned(y) / 256U % 8U][as_unsigned(x) / 256U % 128U];
}

}  // namespace lockstep::sonic1
