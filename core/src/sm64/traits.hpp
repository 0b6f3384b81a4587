// What an action's number says about it.
#pragma once

#include "lockstep/sm64/action.hpp"

namespace lockstep::sm64 {

enum class Group : u32 { stationary, moving, airborne, submerged, cutscene, automatic, object };

enum class Trait : u32 {
    stationary = 1U << 9,
    moving = 1U << 10,
    in_air = 1U << 11,
    intangible = 1U << 12,
    swimming = 1U << 13,
    metal_under_water = 1U << 14,
    short_hitbox = 1U << 15,
    riding_shell = 1U << 16,
    invulnerable = 1U << 17,
    diving = 1U << 19,
    on_pole = 1U << 20,
    hanging = 1U << 21,
    idle = 1U << 22,
    attacking = 1U << 23,
    caught_by_updraft = 1U << 24,
    height_follows_a = 1U << 25,
    allows_first_person = 1U << 26,
};

constexpr Group group_of(Action action) {
    return static_cast<Group>((static_cast<u32>(action) >> 6U) & 7U);
}

constexpr bool has_trait(Action action, Trait trait) {
    return (static_cast<u32>(action) & static_cast<u32>(trait)) != 0;
}

constexpr bool is_in_water(Action action) {
    return has_trait(action, Trait::swimming) || has_trait(action, Trait::metal_under_water);
}

constexpr bool is_off_ground(Action action) {
    return has_trait(action, Trait::in_air) || has_trait(action, Trait::on_pole) || has_trait(action, Trait::hanging);
}

/// Bits 0 to 8.
constexpr u32 id_of(Action action) {
    return static_cast<u32>(action) & 0x1FFU;
}

}  // namespace lockstep::sm64
