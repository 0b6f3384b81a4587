// The synthetic recordings that come with the program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lockstep::cli {

/// The paths, with each that is no file but names a game replaced by the folder of its recordings.
/// Those are the ground truth, so that is refused if they are `to_be_updated`.
std::vector<std::filesystem::path> with_included_recordings(const std::vector<std::string>& paths, bool to_be_updated);

/// Whether the file is one of their traces, or a copy of one.
bool is_included_recording(const std::filesystem::path& trace);

}  // namespace lockstep::cli
