// What `lockstep inspect` says of a file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/game.hpp"

namespace lockstep::report {

/// Names are lower snake case, and are the keys of the JSON.
struct FileDescription {
    struct Count {
        std::string name;
        std::optional<std::size_t> value;
    };
    struct List {
        std::string name;
        std::vector<std::string> items;
    };

    std::string kind;
    const Game* game = nullptr;  ///< Null if the file is of no known game.
    std::vector<Fact> facts;
    std::vector<Count> counts;
    std::optional<bool> unmodified;
    std::vector<List> lists;
    std::vector<std::string> warnings;
};

std::string inspect_text(const FileDescription& file);
std::string inspect_json(const FileDescription& file);

}  // namespace lockstep::report
