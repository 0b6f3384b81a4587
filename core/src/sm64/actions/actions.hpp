// The functions that run actions. One named after an action follows the game's act_ routine of that name.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64 {

using Behaviour = Next (*)(Mario&);

/// Null for an action that is not modelled.
Behaviour behaviour_of(Action action);

/// The argument of the two punching actions that starts a sweep kick.
inline constexpr u32 sweep_kick_argument = 9;

inline constexpr float waist_deep = 30;  ///< In quicksand.
inline constexpr i16 invincible_after_hit = 30;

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
void animate_twirl(State& m);
Next twirling(Mario& m);
Next lava_boost(Mario& m);
Next vertical_wind(Mario& m);
Next butt_slide_air(Mario& m);

// knockback.cpp
Next knocked_through_air(Mario& m);
Next thrown(Mario& m);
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
Next hold_butt_slide(Mario& m);
Next crouch_slide(Mario& m);
Next stomach_slide(Mario& m);
Next hold_stomach_slide(Mario& m);
Next dive_slide(Mario& m);
Next slide_kick_slide(Mario& m);

// landing.cpp
Next land(Mario& m);
Next quicksand_jump_land(Mario& m);
Next twirl_land(Mario& m);

// idling.cpp
/// Plays the glance that the action's state names, and returns whether the third has just ended.
bool finishes_glancing(State& m);
/// Whether anything ends his idling. Follows check_common_idle_cancels.
bool stirs(Mario& m);
Next idle(Mario& m);
Next panting(Mario& m);
Next coughing(Mario& m);
Next in_quicksand(Mario& m);

// poses.cpp
Next hold_pose(Mario& m);
Next pose_with_object(Mario& m);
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

// swimming.cpp
Next water_plunge(Mario& m);
Next tread_water(Mario& m);
Next breaststroke(Mario& m);
Next swimming_end(Mario& m);
Next flutter_kick(Mario& m);
Next water_shell_swimming(Mario& m);
Next water_punch(Mario& m);
Next water_throw(Mario& m);
Next water_jump(Mario& m);

// water_perils.cpp
Next knocked_through_water(Mario& m);
Next water_shocked(Mario& m);
Next drowning(Mario& m);
Next water_death(Mario& m);
Next caught_in_whirlpool(Mario& m);

// metal_water.cpp
Next metal_water_standing(Mario& m);
Next metal_water_walking(Mario& m);
Next metal_water_jump(Mario& m);
Next metal_water_falling(Mario& m);
Next metal_water_land(Mario& m);

// flying.cpp
Next flying_triple_jump(Mario& m);
Next flying(Mario& m);
Next special_triple_jump(Mario& m);
Next in_cannon(Mario& m);
Next shot_from_cannon(Mario& m);

// shell.cpp
Next riding_shell_ground(Mario& m);
Next riding_shell_air(Mario& m);

// poles.cpp
Next grab_pole_slow(Mario& m);
Next grab_pole_fast(Mario& m);
Next holding_pole(Mario& m);
Next climbing_pole(Mario& m);
Next top_of_pole_transition(Mario& m);
Next top_of_pole(Mario& m);

// lifting.cpp
Next picking_up(Mario& m);
Next let_go_on_cue(Mario& m);
Next air_throw(Mario& m);
Next picking_up_bowser(Mario& m);
Next holding_bowser(Mario& m);
Next releasing_bowser(Mario& m);

// carrying.cpp
Next hold_idle(Mario& m);
Next hold_panting_unused(Mario& m);
Next hold_walking(Mario& m);
Next hold_heavy_walking(Mario& m);
Next hold_decelerating(Mario& m);
Next jump_with_object(Mario& m);
Next crazy_box_bounce(Mario& m);

// carried.cpp
Next grabbed(Mario& m);
Next riding_hoot(Mario& m);
Next tornado_twirling(Mario& m);
Next getting_blown(Mario& m);

// burning.cpp
Next burning_ground(Mario& m);
Next burning_in_air(Mario& m);

// stunned.cpp
Next shockwave_bounce(Mario& m);
Next death_exit_land(Mario& m);
Next shocked(Mario& m);
Next squished(Mario& m);
Next stuck_in_ground(Mario& m);

// resting.cpp
Next first_person(Mario& m);
Next start_sleeping(Mario& m);
Next sleeping(Mario& m);
Next waking_up(Mario& m);
Next shivering(Mario& m);

}  // namespace act
}  // namespace lockstep::sm64
