// The parts of a frame that can be checked alone. `step` calls these very functions.
#pragma once

#include "lockstep/sonic1/state.hpp"
#include "lockstep/sonic1/world.hpp"

namespace lockstep::sonic1 {

/// In 1/256.
struct SineAndCosine {
    i16 sine;
    i16 cosine;
};

/// CalcSine.
SineAndCosine calc_sine(Angle angle);

/// CalcAngle: the direction of a vector, with 0 to the right and 64 down.
Angle calc_angle(i16 x, i16 y);

/// SpeedToPos: moves him by his speed.
void speed_to_pos(State& sonic);

/// ObjectFall: moves him by his speed, and then adds gravity to it.
void object_fall(State& sonic);

/// Sonic_Jump. Returns whether he jumped, which ends the frame's movement.
bool jump(State& sonic, const World& world);

/// Sonic_JumpHeight: cuts a jump short when the button is let go, and limits any other rise.
void jump_height(State& sonic);

/// Sonic_JumpDirection: steering and drag in the air.
void jump_direction(State& sonic);

/// Where a sensor stands and what it sees.
struct Sensor {
    i16 x = 0;
    i16 y = 0;
    bool backward = false;  ///< It looks up or left. The caller has then inverted the low 4 bits of that coordinate.
    Cell solidity = cell::solid_top;  ///< Or cell::solid_sides.
    bool low_plane = false;
};

/// FindFloor and FindWall: the free pixels ahead of a vertical or a horizontal sensor; negative inside terrain.
/// `angle` gets that of the last shape that was looked at, and is left alone if there was none.
i16 find_floor(const World& world, const Sensor& sensor, Angle& angle);
i16 find_wall(const World& world, const Sensor& sensor, Angle& angle);

}  // namespace lockstep::sonic1
