// Plays one scenario on the reference and on another side, and compares every frame.
#pragma once

#include "check/difference.hpp"
#include "check/leniency.hpp"
#include "model/scenario.hpp"

namespace lockstep {

struct Confirmation {
    std::string side;
    std::vector<std::string> notes;
    std::size_t frames = 0;  ///< That agreed.
    Allowances allowances;
    std::optional<Difference> difference;  ///< The reference is its original.
};

Confirmation confirm_scenario(const Scenario& scenario, const Side& side);

}  // namespace lockstep
