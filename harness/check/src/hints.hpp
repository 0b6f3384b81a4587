// Likely causes of a difference. A hint says only what the numbers support.
#pragma once

#include "check/difference.hpp"

namespace lockstep {

std::vector<std::string> hints_from_values(std::span<const FieldDifference> fields);

}  // namespace lockstep
