// Holds one side to one recorded trace.
#pragma once

#include "check/replay.hpp"
#include "formats/case_files.hpp"
#include "model/scenario.hpp"

namespace lockstep {

/// The message names the case, which a port that fails does not know.
BrokenCase broken_case(const std::filesystem::path& path, const Error& error);

/// `path` is the scenario's. The player is the side's, and has entered its world.
TestRun check_trace(const Scenario& scenario, const std::filesystem::path& path, const Side& side, Player& player,
                    const TestOptions& options);

}  // namespace lockstep
