// Starting states: their defaults, what they may be, and which are worth generating.
#pragma once

#include <string>
#include <string_view>

#include "model/game.hpp"

namespace lockstep::games::manic_miner {

/// `h2_frame`, from 'h', 2 and "frame".
std::string guardian_field(char kind, std::size_t slot, std::string_view part);

void complete_start(const World& world, const Start& start);
void constrain_move_willy(const World& world, StateView state);
void constrain_start(const World& world, StateView state);
void place_willy(const World& world, Random& random, StateView state);
void aim_move_willy(const World& world, Random& random, StateView state);

}  // namespace lockstep::games::manic_miner
