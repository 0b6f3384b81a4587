// What can be done with a file of any game, before its kind is known.
#pragma once

#include "formats/import.hpp"

namespace lockstep {

/// For `inspect`. Throws Error if the file is of no known kind, or damaged.
FileDescription describe_file(const std::string& path);

/// A world from a ROM or a mesh, or a scenario from a movie or another project's trace.
Conversion import_file(const ImportOptions& options);

/// What a file that an output would replace is, by its contents.
Occupant identify(const std::filesystem::path& path);

/// The paths, with each that is no file but names a game replaced by the folder of the recordings that come with the
/// program. Those are the ground truth, so that is refused if they are `to_be_updated`.
std::vector<std::filesystem::path> with_included_recordings(const std::vector<std::string>& paths, bool to_be_updated);

/// Whether the file is the trace of one of those recordings, or a copy of one.
bool is_included_recording(const std::filesystem::path& trace);

}  // namespace lockstep
