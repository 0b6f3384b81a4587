// The writable memory that a call takes values from, found at far less cost than a trace.
#pragma once

#include "cpu/machine.hpp"

namespace lockstep::cpu {

/// From now on, each call leaves in the list every writable byte that it read as data before it wrote it: once, in
/// order, and in the form of WrittenByte::address. The list lasts as long as the machine, which `open` must have made
/// and which must not have run yet.
const std::vector<Address>& list_inputs(Machine& machine);

}  // namespace lockstep::cpu
