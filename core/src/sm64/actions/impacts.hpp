// What the airborne actions share: how a flight ends on the ground or at a wall.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64 {

inline AirStep fly(Mario& m, Grabs grabs = Grabs::nothing) {
    return air_step(m, m.world, grabs, m.observer);
}

/// Follows should_get_stuck_in_ground.
bool lands_in_soft_ground(const Mario& m);

/// Takes fall damage, and returns whether it knocked him into `knockdown`. Follows check_fall_damage.
bool knocked_down_by_fall(Mario& m, Action knockdown);

/// Returns whether the fall stuck him in the ground or knocked him down. Follows check_fall_damage_or_get_stuck.
bool lands_badly(Mario& m, Action knockdown = Action::hard_backward_ground_kb);

void knock_back_from_wall(Mario& m, const char* cause = "hit a wall");

/// A hard knock back from speed 38 up, otherwise a soft one.
void bonk(Mario& m, const char* cause);

/// Follows lava_boost_on_wall.
void boost_off_lava_wall(Mario& m);

/// Counts a frame of a slide's flight. After 30, high above the floor, it turns into `fall`.
bool slide_becomes_fall(Mario& m, Action fall, u32 argument);

/// A step in which a wall turns him away, and one of lava boosts him.
bool lands_after_drifting(Mario& m);

/// A step in which a wall sets his speed, and one of lava boosts him.
AirStep fly_until_wall(Mario& m, Float speed_at_wall = 0, Grabs grabs = Grabs::nothing);

/// Only the first landing of a slide's flight bounces.
bool bounces_once(State& m);

}  // namespace lockstep::sm64
