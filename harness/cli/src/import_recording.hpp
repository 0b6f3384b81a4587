#pragma once

#include <filesystem>

#include "commands.hpp"

namespace lockstep::cli {

/// Writes a scenario, and its trace beside it, from the OpenGGF trace in `folder`.
void import_recording(const std::filesystem::path& folder, const ImportCommand& command, const Context& context);

}  // namespace lockstep::cli
