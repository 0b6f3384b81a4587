// What each command prints, for people and with --json.
#pragma once

#include <filesystem>
#include <string>

#include "check/playback.hpp"
#include "check/replay.hpp"
#include "check/verification.hpp"

namespace lockstep::report {

std::string difference_text(const Difference& difference, std::string_view original, std::string_view port);
Json difference_json(const Difference& difference);

/// What was not compared, and what was let pass.
std::string allowances_text(const Allowances& allowances, std::span<const Deviation> deviations);
Json deviations_json(const Allowances& allowances, std::span<const Deviation> deviations);

/// For `run --explain`: the frame that has just been played, what the side said of it, and what it changed.
std::string frame_text(const Game& game, const Values& before, const Playback& playback,
                       const std::vector<std::string>& why);

std::string verify_text(const Verification& run);
std::string verify_json(const Verification& run);

std::string test_text(const TestRun& run);
std::string test_json(const TestRun& run);
std::string test_junit(const TestRun& run);

/// All the games if the target has none.
std::string list_text(std::span<const Game> games, const Target& target);
std::string list_json(std::span<const Game> games, const Target& target);

}  // namespace lockstep::report
