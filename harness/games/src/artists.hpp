// Each game's Artist.
#pragma once

#include <memory>

#include "model/art/artist.hpp"

namespace lockstep::games {

std::shared_ptr<const Artist> sonic1_artist();
std::shared_ptr<const Artist> sm64_artist();
std::shared_ptr<const Artist> manic_miner_artist();
std::shared_ptr<const Artist> stos_miner_artist();
std::shared_ptr<const Artist> tonypa_artist();

}  // namespace lockstep::games
