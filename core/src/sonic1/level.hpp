// What a level does to him besides being solid: bounds, water, loops and tunnels; and the speed shoes.
#pragma once

#include "lockstep/sonic1/world.hpp"

namespace lockstep::sonic1 {

/// Sonic_LevelBound, in its two halves.
void stop_at_side_bounds(State& sonic, const Bounds& bounds);
bool is_below(const State& sonic, const Bounds& bounds);

/// The end of Sonic_Display.
void wear_out_shoes(State& sonic);

/// Sonic_Water.
void cross_water_surface(State& sonic, i16 water_level);

/// Sonic_Loops.
void obey_special_chunks(State& sonic, const World& world, const SpecialChunks& special);

}  // namespace lockstep::sonic1
