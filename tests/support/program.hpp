// Runs `lockstep ARGUMENTS` inside the test.
#pragma once

#include <sstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "cli/command_line.hpp"

namespace lockstep::testing {

struct Ran {
    int status;
    std::string out;
    std::string err;
};

inline Ran run_lockstep(std::vector<std::string> arguments) {
    std::ostringstream out;
    std::ostringstream err;
    const int status = cli::run(std::move(arguments), out, err);
    return {status, out.str(), err.str()};
}

/// Exit status 2, no result, and a message with each of the parts.
inline void expect_refusal(std::vector<std::string> arguments, const std::vector<std::string>& parts) {
    const Ran ran = run_lockstep(std::move(arguments));
    EXPECT_EQ(ran.status, 2) << ran.err;
    EXPECT_EQ(ran.out, "");
    for (const std::string& part : parts) {
        EXPECT_THAT(ran.err, ::testing::HasSubstr(part));
    }
}

}  // namespace lockstep::testing
