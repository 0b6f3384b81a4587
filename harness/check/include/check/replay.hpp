// `lockstep test`: scenarios against the traces beside them, and saved calls.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>

#include "check/difference.hpp"
#include "check/leniency.hpp"
#include "check/update.hpp"
#include "sides/sides.hpp"

namespace lockstep {

struct TestOptions {
    unsigned threads = 1;
    bool each_frame = false;  ///< Restarts the side from every recorded row.
    bool update = false;      ///< Makes an Update of what fails, and of the traces that are missing.
    Leniency leniency;
    IsRecording is_recording;
};

struct FailedCase {
    std::filesystem::path path;
    Difference difference;
};

struct SkippedCase {
    std::filesystem::path path;
    std::string reason;
    bool partly = false;  ///< Only some rows, so that it also passed or failed.
};

/// A case that could not be read, or on which the port's process failed.
struct BrokenCase {
    std::filesystem::path path;
    std::string message;
    bool timed_out = false;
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
    std::size_t stopped = 0;          ///< Matched every row that it could, but the trace leaves the model or the port.
    std::size_t stopped_at_once = 0;  ///< Those of them that had no frame to compare.
    std::vector<std::filesystem::path> not_ported;  ///< Others of them, in which the port lacks every frame.
    std::size_t close = 0;                          ///< Passes that needed a tolerance or a deviation.
    std::size_t frames = 0;                         ///< That matched.
    std::vector<FailedCase> failures;
    std::vector<SkippedCase> skipped;
    std::vector<BrokenCase> errors;
    std::vector<Update> updated;
    Allowances allowances;
    std::vector<Deviation> deviations;

    std::vector<FaultGroup> groups;  ///< With each_frame, as is `outside`. The largest is first.
    std::size_t outside = 0;         ///< Rows outside the model, which were not compared.
    std::size_t marked = 0;          ///< Those of them that their scenario marks, and that do not count against a pass.
    std::size_t rows_skipped = 0;    ///< From which the port would not start.
    std::string shortfall;           ///< Says so if most cases, or most rows, were skipped or outside the model.

    std::size_t passed() const { return passes.size() - stopped; }
    std::size_t cases() const { return passes.size() + failures.size() + updated.size(); }
    std::size_t skipped_cases() const;
    /// Why a run that found no difference is no pass either: a message for each cause.
    std::vector<std::string> obstacles() const;
    void add(TestRun other);
};

/// Folders are searched. It writes nothing. Throws Error if there is no case to report on.
TestRun replay_all(std::span<const std::filesystem::path> paths, std::span<const Game> games, SideChoice& side,
                   const TestOptions& options = {});

/// Writes all the run's updates, or else none, and then returns what stood in the way.
std::vector<std::string> apply_updates(TestRun& run, Outputs& outputs);

}  // namespace lockstep
