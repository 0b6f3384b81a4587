// Two models of a jump that follow the text of a tutorial. They have no machine code.
#pragma once

#include "model/game.hpp"

namespace lockstep::games::tutorials {

Game describe_stos_miner();
Game describe_tonypa();

std::unique_ptr<search::Space> stos_miner_space(const Game& game, const World& world);
std::unique_ptr<search::Space> tonypa_space(const Game& game, const World& world);

std::shared_ptr<const Artist> stos_miner_artist();
std::shared_ptr<const Artist> tonypa_artist();

}  // namespace lockstep::games::tutorials
