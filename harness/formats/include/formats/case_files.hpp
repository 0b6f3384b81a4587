// The files that make up a stored case: NAME.json, and beside it NAME.csv, NAME.world.json and NAME.origin.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "formats/output.hpp"
#include "model/scenario.hpp"

namespace lockstep {

/// Whether it is named as a trace is: `.csv` or `.csv.gz`, in either case.
bool is_trace_name(const std::filesystem::path& path);
/// The scenario that a trace is beside.
std::filesystem::path scenario_of(const std::filesystem::path& trace);
/// The trace that is there, or else NAME.csv. Throws Error if there are several.
std::filesystem::path trace_beside(const std::filesystem::path& scenario);

/// Its presence marks a case's values as the real game's, and its text says whose.
std::filesystem::path origin_beside(const std::filesystem::path& case_file);
Output origin_output(const std::filesystem::path& case_file, const std::string& real_code);
/// Only if lockstep wrote it. The user's notes stay.
void remove_origin(const std::filesystem::path& case_file);
/// What an OpenGGF import's `about` begins with, which marks it too.
inline constexpr std::string_view openggf_about = "An OpenGGF trace";
/// Whether a scenario's trace, or what a saved call expects, is marked in either way.
bool is_from_real_code(const std::filesystem::path& case_file, std::string_view about);

struct CaseExtras {
    std::string trace;      ///< Of a scenario; empty for none.
    std::string real_code;  ///< As Side::real_code, of the side that gave the values.
    Claim claim = Claim::named;
};

/// The case's own file is the last, so that `test` never finds it without the others. A world that is in no file is
/// among them.
std::vector<Output> case_files(const Scenario& scenario, const std::filesystem::path& path, CaseExtras extras = {});
std::vector<Output> case_files(const SavedCall& call, const std::filesystem::path& path, CaseExtras extras = {});

/// For a world that is in no file: gives it the path beside `case_file`, and returns what must be written there.
Output world_output(const Game& game, World& world, const std::filesystem::path& case_file);

}  // namespace lockstep
