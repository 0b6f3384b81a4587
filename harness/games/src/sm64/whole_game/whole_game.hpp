// Super Mario 64 under a movie, as rows.
#pragma once

#include "console.hpp"
#include "sides/whole_game.hpp"

namespace lockstep::games::sm64 {

std::shared_ptr<const WholeProgram> whole_program(std::shared_ptr<const Build> build);

}  // namespace lockstep::games::sm64
