// Where what `import` and `export` write stands to what they read.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lockstep::cli {

/// Throws Error if the output is one of the inputs, under any name. Empty paths are passed over.
void keep_inputs(const std::filesystem::path& output, const std::vector<std::filesystem::path>& inputs);

/// The world's path as the scenario has it.
std::string path_from(const std::filesystem::path& scenario, const std::filesystem::path& world);

}  // namespace lockstep::cli
