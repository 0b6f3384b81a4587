// What moves Mario outside his own update: platforms, pushes, instant warps and paintings.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64 {

/// Returns whether there was one. Follows check_instant_warp.
bool takes_instant_warp(Mario& m);

/// Pushes and his platform, which come before his update.
void move_with_objects(Mario& m);

/// The pushes that come after it, and the platform for the next frame.
void settle_among_objects(Mario& m);

/// Follows initiate_painting_warp.
void enter_painting(Mario& m);

}  // namespace lockstep::sm64
