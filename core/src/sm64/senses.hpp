// The start of a frame: what Mario makes of the pad and of his surroundings, before any action runs.
#pragma once

#include "lockstep/sm64/step.hpp"
#include "sm64/mario.hpp"

namespace lockstep::sm64 {

/// Follows read_controller_inputs and update_mario_inputs. He may be left with no floor.
void sense(Mario& m, const Input& pad);

/// Death planes, warps and lava. Follows mario_handle_special_floors.
void react_to_floor(Mario& m);

/// The recoil from a blow of the frame before. Follows check_kick_or_punch_wall.
void recoil_from_wall(Mario& m);

}  // namespace lockstep::sm64
