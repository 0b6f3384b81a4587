// What each command prints, for people and with --json, and the HTML page that its --report writes. A page needs
// nothing else, and docs/pictures.md has its limits.
#pragma once

#include <string>

#include "check/compare.hpp"
#include "check/cpu_test.hpp"
#include "check/filming.hpp"
#include "check/movie_test.hpp"
#include "check/playback.hpp"
#include "check/replay.hpp"
#include "check/verification.hpp"
#include "formats/import.hpp"
#include "search/run.hpp"
#include "sides/watcher.hpp"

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
/// This and `test_page` run the failures once more. If that goes wrong, the page says so.
std::string verify_page(const Verification& run);

std::string test_text(const TestRun& run);
std::string test_json(const TestRun& run);
std::string test_junit(const TestRun& run);
std::string test_page(const TestRun& run, CaseFilmer& filmer, const Leniency& leniency);

std::string movie_text(const MovieTest& test);
std::string movie_json(const MovieTest& test);

/// All the games if the target has none.
std::string list_text(std::span<const Game> games, const Target& target);
std::string list_json(std::span<const Game> games, const Target& target);

std::string compare_text(const TraceComparison& comparison, std::span<const Deviation> deviations);
std::string compare_json(const TraceComparison& comparison, std::span<const Deviation> deviations);
std::string compare_page(const TraceComparison& comparison, const Leniency& leniency);

std::string search_text(const search::Run& run);
std::string search_json(const search::Run& run);
std::string search_page(const search::Run& run);

struct Disassembly {
    const Game* game;
    const Routine* routine;
    const Side* side;
    Observation seen;
};

std::string disasm_text(std::span<const Disassembly> routines);
std::string disasm_json(std::span<const Disassembly> routines);

std::string inspect_text(const FileDescription& file);
std::string inspect_json(const FileDescription& file);

std::string cpu_test_text(const CpuTestResult& result);
std::string cpu_test_json(const CpuTestResult& result);

}  // namespace lockstep::report
