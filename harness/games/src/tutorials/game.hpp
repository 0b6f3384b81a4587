// Two models of a jump that follow the text of a tutorial. They have no machine code.
#pragma once

#include "model/game.hpp"

namespace lockstep::games::tutorials {

Game describe_stos_miner();
Game describe_tonypa();

}  // namespace lockstep::games::tutorials
