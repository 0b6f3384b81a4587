// What an action's number says about it.
#pragma once

#include "lockstep/sm64/action.hpp"

namespace lockstep::sm64 {

enum class Group : u32 { stationary, moving, airborne, submerged, cutscene, automatic, object };

enum class Trait : u32 {
    moving = 1U << 10,
    in_air = 1U << 11,
    intangible = 1U << 12,
    metal_under_water = 1U << 14,
    riding_shell = 1U << 16,
    invulnerable = 1U << 17,
    caught_by_updraft = 1U << 24,
    height_follows_a = 1U << 25,
};

constexpr Group group_of(Action action) {
    return static_cast<Group>((static_cast<u32>(action) >> 6U) & 7U);
}

constexpr bool has_trait(Action action, Trait trait) {
    return (static_cast<u32>(action) & static_cast<u32>(trait)) != 0;
}

}  // namespace lockstep::sm64
