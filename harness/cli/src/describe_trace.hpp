// What `inspect` says of traces.
#pragma once

#include <filesystem>

#include "report/inspect_report.hpp"

namespace lockstep::cli {

report::FileDescription describe_openggf(const std::filesystem::path& folder);
/// It has a game if exactly one fits.
report::FileDescription describe_table(const std::filesystem::path& path);

}  // namespace lockstep::cli
