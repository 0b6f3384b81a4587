// What `inspect` says of traces.
#pragma once

#include <filesystem>
#include <vector>

#include "model/game.hpp"

namespace lockstep::cli {

struct TraceFacts {
    const Game* game = nullptr;  ///< Null unless exactly one fits.
    std::vector<Fact> facts;
    std::size_t rows = 0;
    std::vector<std::string> warnings;
};

TraceFacts describe_openggf(const std::filesystem::path& folder);
TraceFacts describe_table(const std::filesystem::path& path);

}  // namespace lockstep::cli
