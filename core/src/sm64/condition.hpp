// What runs down or builds up once his action has run: squishing, health and caps.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64 {

void update_condition(Mario& m);

}  // namespace lockstep::sm64
