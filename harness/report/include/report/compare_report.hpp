#pragma once

#include <span>
#include <string>

#include "check/compare.hpp"

namespace lockstep::report {

std::string compare_text(const TraceComparison& comparison, std::span<const Deviation> deviations);
std::string compare_json(const TraceComparison& comparison, std::span<const Deviation> deviations);

}  // namespace lockstep::report
