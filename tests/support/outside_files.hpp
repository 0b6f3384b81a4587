// Files that are not the project's: tests that need one say that they were skipped when it is absent.
// Tests run in the project's root.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include <gtest/gtest.h>

namespace lockstep::testing {

inline std::filesystem::path shared(const std::filesystem::path& path) {
    return "../shared" / path;
}

/// Empty if it is not set.
inline std::string environment(const char* variable) {
    const char* value = std::getenv(variable);
    return value == nullptr ? "" : value;
}

}  // namespace lockstep::testing

#define SKIP_WITHOUT_SHARED(path)                                  \
    if (!std::filesystem::exists(lockstep::testing::shared(path))) \
    GTEST_SKIP() << lockstep::testing::shared(path).string() << " is absent"

#define SKIP_WITHOUT_ROM(variable)                        \
    if (lockstep::testing::environment(variable).empty()) \
    GTEST_SKIP() << (variable) << " is not set"
