// What `cpu-test` prints.
#pragma once

#include <string>

#include "check/cpu_test.hpp"

namespace lockstep::report {

std::string cpu_test_text(const CpuTestResult& result);
std::string cpu_test_json(const CpuTestResult& result);

}  // namespace lockstep::report
