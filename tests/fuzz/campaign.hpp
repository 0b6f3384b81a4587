// Tries mutants on a target. It must accept each or throw an Error with a message, and do nothing else.
#pragma once

#include <chrono>
#include <filesystem>

#include "fuzz/target.hpp"

namespace lockstep::fuzz {

struct Plan {
    std::uint64_t seed = 1;
    std::size_t rounds = 0;
    std::chrono::milliseconds patience{30'000};  ///< CPU time for one input.
    std::filesystem::path keep;                  ///< The folder for the inputs that fail.
};

struct Tally {
    std::size_t accepted = 0;  ///< Of the mutants that differ from their seeds.
    std::size_t refused = 0;
    std::vector<std::string> faults;  ///< It stops at the fifth.
};

/// The seeds go first, and must be accepted. Inputs are tried in a child process, so that a crash costs only its round.
Tally run_campaign(const Target& target, const Seeds& seeds, const Plan& plan);

}  // namespace lockstep::fuzz
