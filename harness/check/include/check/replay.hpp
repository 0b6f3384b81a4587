// `lockstep test`: scenarios against the traces beside them, and saved calls.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>

#include "check/difference.hpp"
#include "check/leniency.hpp"
#include "sides/sides.hpp"

namespace lockstep {

/// In a Difference, the exit of a trace or a run that has no more rows.
inline constexpr std::string_view ended = "end";

struct TestOptions {
    unsigned threads = 1;
    bool each_frame = false;  ///< Restarts the side from every recorded row.
    bool update = false;      ///< Rewrites what fails, and writes the traces that are missing.
    Leniency leniency;
};

struct FailedCase {
    std::filesystem::path path;
    Difference difference;
};

struct SkippedCase {
    std::filesystem::path path;
    std::string reason;
};

/// The rows on which the same fields differ.
struct FaultGroup {
    std::vector<std::string> fields;
    std::size_t rows = 0;
    std::size_t cases = 0;
    FailedCase example;
};

struct TestRun {
    std::string side;
    std::set<std::string> notes;
    std::vector<std::filesystem::path> passes;  ///< Those counted as `stopped` too.
    std::size_t stopped = 0;  ///< Matched every row that it could, and stopped where the trace leaves the model.
    std::size_t close = 0;    ///< Passes that needed a tolerance or a deviation.
    std::size_t frames = 0;   ///< That matched.
    std::vector<FailedCase> failures;
    std::vector<SkippedCase> skipped;
    std::vector<std::filesystem::path> updated;
    Allowances allowances;
    std::vector<Deviation> deviations;

    std::vector<FaultGroup> groups;  ///< With each_frame, as is `outside`. The largest is first.
    std::size_t outside = 0;         ///< Rows outside the model, which were not compared.

    std::size_t passed() const { return passes.size() - stopped; }
    std::size_t cases() const { return passes.size() + failures.size() + updated.size(); }
    void add(TestRun other);
};

/// Folders are searched. Throws Error for the first file that cannot be read.
TestRun replay_all(std::span<const std::filesystem::path> paths, std::span<const Game> games, SideChoice& side,
                   const TestOptions& options = {});

}  // namespace lockstep
