// The functions that run actions. One named after an action follows the game's act_ routine of that name.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64 {

using Behaviour = Next (*)(Mario&);

/// Null for an action that is not modelled.
Behaviour behaviour_of(Action action);

/// The argument of the two punching actions that starts a sweep kick.
inline constexpr u32 sweep_kick_argument = 9;

namespace act {

// jumping.cpp
Next jump_through_air(Mario& m);
Next steep_jump(Mario& m);
Next air_hit_wall(Mario& m);
Next roll_out(Mario& m);

// air_attacks.cpp
Next dive(Mario& m);
Next jump_kick(Mario& m);
Next slide_kick(Mario& m);
Next ground_pound(Mario& m);

// drifting.cpp
Next twirling(Mario& m);
Next lava_boost(Mario& m);
Next vertical_wind(Mario& m);
Next butt_slide_air(Mario& m);

// knockback.cpp
Next knocked_through_air(Mario& m);
Next knocked_along_ground(Mario& m);

// walking.cpp
Next walking(Mario& m);
Next crawling(Mario& m);
Next turning_around(Mario& m);
Next finish_turning_around(Mario& m);
Next braking(Mario& m);
Next decelerating(Mario& m);

// sliding.cpp
Next butt_slide(Mario& m);
Next crouch_slide(Mario& m);
Next stomach_slide(Mario& m);
Next dive_slide(Mario& m);
Next slide_kick_slide(Mario& m);

// landing.cpp
Next land(Mario& m);
Next quicksand_jump_land(Mario& m);
Next twirl_land(Mario& m);

// idling.cpp
Next idle(Mario& m);
Next panting(Mario& m);
Next coughing(Mario& m);
Next in_quicksand(Mario& m);

// poses.cpp
Next hold_pose(Mario& m);
Next backflip_land_stop(Mario& m);
Next long_jump_land_stop(Mario& m);
Next lava_boost_land(Mario& m);
Next ground_pound_land(Mario& m);

// punching.cpp
Next punching(Mario& m);
Next move_punching(Mario& m);

// hanging.cpp
Next start_hanging(Mario& m);
Next hanging(Mario& m);
Next hang_moving(Mario& m);

// ledges.cpp
Next ledge_grab(Mario& m);
Next ledge_climb_slow(Mario& m);
Next ledge_climb_fast(Mario& m);
Next ledge_climb_down(Mario& m);

}  // namespace act
}  // namespace lockstep::sm64
