#pragma once

#include "formats/output.hpp"

namespace lockstep::cli {

/// What a file that an output would replace is, by its contents.
Occupant identify(const std::filesystem::path& path);

}  // namespace lockstep::cli
