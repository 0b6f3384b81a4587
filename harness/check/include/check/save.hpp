// Keeps a failure as a case that `lockstep test` replays.
#pragma once

#include <filesystem>

#include "check/verify.hpp"

namespace lockstep {

/// Takes a name that is not yet in the folder, and returns the case's path. A generated world goes beside it.
std::filesystem::path save_failure(const Check& check, const Reproducer& reproducer,
                                   const std::filesystem::path& folder);

}  // namespace lockstep
