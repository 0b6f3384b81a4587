// The parts of a frame that can be checked one by one against machine code; the others are World's queries.
// Each throws Halt where the console would crash, and may then leave the state half changed.
#pragma once

#include "lockstep/sm64/observer.hpp"
#include "lockstep/sm64/state.hpp"
#include "lockstep/sm64/world.hpp"

namespace lockstep::sm64 {

/// The numbers are the game's, here and in the next two.
enum class AirStep : u32 {
    none = 0,
    landed = 1,
    hit_wall = 2,
    grabbed_ledge = 3,
    grabbed_ceiling = 4,
    hit_lava_wall = 6,
};

/// What an action lets Mario catch hold of.
enum class Grabs : u32 { nothing = 0, ledge = 1, ceiling = 2, ledge_or_ceiling = 3 };

enum class WaterStep : u32 { none = 0, hit_floor = 1, hit_ceiling = 2, cancelled = 3, hit_wall = 4 };

void apply_gravity(State& m);

void apply_vertical_wind(State& m, const WorldView& world);

/// Drag, horizontal wind and straining with the stick.
void update_air_without_turn(State& m, const WorldView& world);

/// Tries to move to `intended`. Follows perform_air_quarter_step.
AirStep air_quarter_step(State& m, const WorldView& world, Vec3 intended, Grabs grabs, Observer* observer = nullptr);

/// Four quarter steps, then gravity and wind. Follows perform_air_step.
AirStep air_step(State& m, const WorldView& world, Grabs grabs, Observer* observer = nullptr);

/// One step by his velocity and the currents, which stops at the surface. Follows perform_water_step.
WaterStep water_step(State& m, const WorldView& world, Observer* observer = nullptr);

/// Carries and turns him with it. Its vertical speed does not count. Follows apply_platform_displacement.
void displace(State& m, const Platform& platform);

}  // namespace lockstep::sm64
