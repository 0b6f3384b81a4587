// Steers generated cases toward the surfaces and limits that decide each routine's branches.
#pragma once

#include "model/game.hpp"

namespace lockstep::games::sm64 {

void aim_at_gravity(const World& world, Random& random, StateView state);
void aim_at_updraft(const World& world, Random& random, StateView state);
void aim_at_straining(const World& world, Random& random, StateView state);
void aim_at_floor(const World& world, Random& random, StateView state);
void aim_at_ceiling(const World& world, Random& random, StateView state);
void aim_at_wall(const World& world, Random& random, StateView state);
void aim_at_quarter_step(const World& world, Random& random, StateView state);
void aim_at_air_step(const World& world, Random& random, StateView state);

/// The Constrain of every routine: surfaces are the world's, and Mario rides no shell.
void keep_callable(const World& world, StateView state);

}  // namespace lockstep::games::sm64
