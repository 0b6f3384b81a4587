// Contact with the terrain while he is on the ground.
#pragma once

#include "lockstep/sonic1/world.hpp"

namespace lockstep::sonic1 {

/// What `follow_ground` leaves in the byte of a sensor that met no shape.
inline constexpr Angle nothing_underfoot = 3;

/// The end of Sonic_Move, with Sonic_WalkSpeed: shortens the coming move so that it ends at a wall.
void stop_at_wall(State& sonic, const World& world);

/// Sonic_AnglePos: puts his feet on the surface and takes its angle, or lets him leave it.
void follow_ground(State& sonic, const World& world);

/// Sonic_SlopeRepel: too slow on a steep surface, he drops off it.
void slip(State& sonic);

}  // namespace lockstep::sonic1
