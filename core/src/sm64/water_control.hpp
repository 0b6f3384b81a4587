// How the stick, drag and buoyancy move Mario in water. Each function takes the frame's step too.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64 {

inline constexpr i16 weakest_stroke = 160;

/// Where he floats up. Follows swimming_near_surface.
bool is_near_surface(const State& m);

/// With no say of his own. Follows stationary_slow_down.
WaterStep drift_in_water(Mario& m);

/// He steers, but does not react to what he hits.
WaterStep paddle(Mario& m, i16 strength = weakest_stroke);

/// He steers, slips along what he hits, and bobs at the surface. Follows common_swimming_step.
void swim(Mario& m, i16 strength);

}  // namespace lockstep::sm64
