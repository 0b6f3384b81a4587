// The terrain of the game's acts, out of a user's cartridge.
#pragma once

#include <string>
#include <vector>

#include "sonic1/binding.hpp"
#include "sonic1/cartridge.hpp"
#include "sonic1/revisions.hpp"

namespace lockstep::games::sonic1 {

/// `ghz1` to `sbz3`, and `fz`.
std::vector<std::string> act_names();

/// `index` is into act_names. Throws Error for damaged data.
World import_act(const Cartridge& cartridge, const Revision& revision, const ShapeTables& tables, std::size_t index);

}  // namespace lockstep::games::sonic1
