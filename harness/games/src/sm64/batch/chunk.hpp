// What passes between the code for any CPU and that for one kind of vectors.
#pragma once

#include "lockstep/sm64/detail/index.hpp"

namespace lockstep::batch {

inline constexpr std::size_t most_lanes = 8;
inline constexpr std::size_t most_points = 512;

/// A word for each of some points, with room to write a whole vector after the last.
template <class Word>
struct Words {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): see avx2.cpp.
    alignas(4 * most_lanes) Word at[most_points + most_lanes];
};

/// Points to look up in one grid of the index.
struct Chunk {
    const float* x;
    const float* y;
    const float* z;
    std::size_t count;  ///< A multiple of most_lanes.
    bool floors;
    const i32* starts;
    const i32* entries;
    const sm64::detail::Plane* planes;
};

/// The points that have a match in that grid, in any order, and those that must be looked up one by one.
struct Matches {
    Words<i32> points;
    Words<i32> surfaces;
    Words<float> heights;
    Words<i32> unusual_points;
    std::size_t count = 0;
    std::size_t unusual_count = 0;
};

void search_with_avx2(const Chunk& chunk, Matches& matches);

}  // namespace lockstep::batch
