// The decompilation's names for levels and for solid objects.
#pragma once

#include "console.hpp"

namespace lockstep::games::sm64 {

struct Level {
    std::string_view name;
    int number;
    int areas = 1;  ///< They count from 1.
};

/// Those that Mario can be in.
std::span<const Level> known_levels();

/// `ttc-1`, or `level_32-1` for one that a hack has added.
std::string level_name(int level, int area);

/// `ttc_cog`, for a behaviour's segmented address. One that is not known is named by that: `object_13004ccc`.
std::string behaviour_name(const Build& build, cpu::Address behaviour);

}  // namespace lockstep::games::sm64
