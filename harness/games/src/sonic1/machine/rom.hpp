// What is taken from a user's cartridge beside its code, and how a hack is tried.
#pragma once

#include <string>
#include <vector>

#include "sonic1/machine/binding.hpp"
#include "sonic1/machine/cartridge.hpp"
#include "sonic1/machine/revisions.hpp"

namespace lockstep::games::sonic1 {

/// `ghz1` to `sbz3`, and `fz`.
std::vector<std::string> act_names();

/// `index` is into act_names. Throws Error for damaged data.
World import_act(const Cartridge& cartridge, const Revision& revision, const ShapeTables& tables, std::size_t index);

/// Lays a small world and asks the build's own sensors about it. Throws Error if they do not read terrain from where
/// and in the form in which we lay it, since every later difference would then be ours.
void self_test(const Rom& rom);

}  // namespace lockstep::games::sonic1
