// His speed along the ground: the pad, friction and slopes.
#pragma once

#include "lockstep/sonic1/world.hpp"

namespace lockstep::sonic1 {

/// Whether each foot's sensor found no shape at all when it last followed the ground.
struct Footing {
    bool right_foot_free;
    bool left_foot_free;
};

/// Sonic_SlopeResist, Sonic_Move and Sonic_Roll: the speed of a frame on his feet.
void run(State& sonic, const World& world, Footing footing);

/// Sonic_RollRepel and Sonic_RollSpeed: the speed of a frame in a roll.
void roll(State& sonic, const World& world);

/// Sonic_ChkRoll.
void start_rolling(State& sonic);

}  // namespace lockstep::sonic1
