#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace lockstep {

struct CaseFile {
    std::filesystem::path path;
    bool named;  ///< By the user, rather than found in a folder.
};

/// The JSON files that the paths lead to, in an order that does not depend on the disk. A trace stands for its
/// scenario.
std::vector<CaseFile> find_cases(std::span<const std::filesystem::path> paths);

}  // namespace lockstep
