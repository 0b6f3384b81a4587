// Where Sonic's sensors stand on his body. Each leaves its angle in `sensor1_angle` or `sensor2_angle`.
#pragma once

#include "lockstep/sonic1/world.hpp"
#include "sonic1/directions.hpp"

namespace lockstep::sonic1 {

struct Point {
    i16 x;
    i16 y;
};

/// What a pair of sensors found.
struct Contact {
    i16 distance;        ///< The lesser of the two.
    i16 other_distance;  ///< The greater.
    Angle angle;         ///< In the nearer sensor's byte; that of sensor 2 on a tie.

    bool has_angle() const { return angle % 2 == 0; }
    Angle angle_or(Direction direction) const { return has_angle() ? angle : angle_of(direction); }
};

/// Two sensors at the corners of his box, which is turned so that its foot points that way.
Contact sense_corners(State& sonic, const World& world, Direction direction, Cell solidity);

/// Sonic_HitFloor, Sonic_DontRunOnWalls and their two fellows for walls: the corners, against what blocks that way.
Contact sense_obstacle(State& sonic, const World& world, Direction direction);

/// Sonic_HitWall and its three fellows: one sensor, 10 px from `centre` whatever his radii.
i16 sense_side(State& sonic, const World& world, Point centre, Direction direction);

/// ObjFloorDist: one sensor, between his feet.
i16 sense_under_centre(State& sonic, const World& world);

}  // namespace lockstep::sonic1
