// What each command prints, for people and with --json.
#pragma once

#include <filesystem>
#include <string>

#include "check/replay.hpp"
#include "check/selection.hpp"
#include "check/verify.hpp"

namespace lockstep::report {

std::string difference_text(const Difference& difference, std::string_view original, std::string_view port);
Json difference_json(const Difference& difference);

/// What was not compared, and what was let pass.
std::string allowances_text(const Allowances& allowances, std::span<const Deviation> deviations);
Json deviations_json(const Allowances& allowances, std::span<const Deviation> deviations);

inline constexpr std::string_view too_little_compared = "that is too little for a pass, unless you give --allow-skips";

struct Verification {
    std::vector<Check> checks;  ///< Not empty, and all between the same two sides.
    std::vector<SkippedRoutine> skipped;
    bool list_missed_branches = false;
    std::vector<Deviation> deviations;
    Part part;
    std::vector<SkippedRoutine> errors;  ///< Routines that could not be checked.
    bool mostly_skipped = false;         ///< Counting the routines whose every case the port declined.

    Allowances allowances() const;
    bool differs() const;
    /// Why a run that found no difference is no pass either: a message for each cause.
    std::vector<std::string> obstacles() const;
};

std::string verify_text(const Verification& run);
std::string verify_json(const Verification& run);

/// As Verification::obstacles.
std::vector<std::string> obstacles_of(const TestRun& run);
std::string test_text(const TestRun& run);
std::string test_json(const TestRun& run);
std::string test_junit(const TestRun& run);

/// All the games if the target has none.
std::string list_text(std::span<const Game> games, const Target& target);
std::string list_json(std::span<const Game> games, const Target& target);

}  // namespace lockstep::report
