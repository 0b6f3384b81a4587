// What --report writes: one HTML page that needs nothing else. docs/pictures.md has its limits.
#pragma once

#include <string>
#include <vector>

#include "check/compare.hpp"
#include "check/filming.hpp"
#include "report/reports.hpp"

namespace lockstep::report {

/// These two run the failures once more. If that goes wrong, the page says so.
std::string verify_page(const Verification& run);
std::string test_page(const TestRun& run, CaseFilmer& filmer, const Leniency& leniency);

std::string compare_page(const TraceComparison& comparison, const Leniency& leniency);

}  // namespace lockstep::report
