// What a surface can be to the queries in a square of the map. Each of the game's expressions is monotonic in each
// coordinate, rounding included, so its values at the square's corners bound it exactly.
#pragma once

#include "lockstep/sm64/world.hpp"

namespace lockstep::sm64::detail {

/// The columns from (x, z) up to, but without, (x + size, z + size).
struct Square {
    i32 x;
    i32 z;
    i32 size;
};

/// `none` must be certain. `whole` only says that no smaller square need be tried.
enum class Overlap { none, part, whole };

Overlap overlap_of(const Surface& surface, Square square);

/// The least depth, as `candidate` has it, from which a floor or ceiling is found anywhere in the square.
i16 least_depth(const Surface& surface, Square square);

}  // namespace lockstep::sm64::detail
