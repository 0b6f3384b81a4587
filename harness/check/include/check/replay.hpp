// `lockstep test`: scenarios against the traces beside them, and saved calls.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>

#include "check/difference.hpp"
#include "sides/sides.hpp"

namespace lockstep {

/// In a Difference, the exit of a trace or a run that has no more rows.
inline constexpr std::string_view ended = "end";

struct FailedCase {
    std::filesystem::path path;
    Difference difference;
};

struct SkippedCase {
    std::filesystem::path path;
    std::string reason;
};

struct TestRun {
    std::string side;
    std::set<std::string> notes;
    std::size_t passed = 0;
    std::size_t stopped = 0;  ///< Matched every row that it could, and stopped where the trace leaves the model.
    std::size_t frames = 0;   ///< That matched.
    std::vector<FailedCase> failures;
    std::vector<SkippedCase> skipped;
    std::set<std::string> not_compared;  ///< Columns that some trace lacks.

    std::size_t cases() const { return passed + stopped + failures.size(); }
};

/// Folders are searched. Throws Error for the first file that cannot be read.
TestRun replay_all(std::span<const std::filesystem::path> paths, std::span<const Game> games, SideChoice& side,
                   unsigned threads);

}  // namespace lockstep
