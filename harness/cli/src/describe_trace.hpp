// What `inspect` says of traces.
#pragma once

#include <filesystem>

#include "report/inspect_report.hpp"

namespace lockstep::cli {

report::FileDescription describe_openggf(const std::filesystem::path& folder);
/// For a file whose name does not say. Its table has `frame` or a game's field, and it is none of our own JSON files.
bool is_log(const std::filesystem::path& path, std::string_view contents);
/// It has a game if one fits best.
report::FileDescription describe_table(const std::filesystem::path& path);

}  // namespace lockstep::cli
