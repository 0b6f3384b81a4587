#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

struct JsonLeaf {
    std::string path;  ///< `state.vel.x`, `attributes[3]`.
    std::string text;  ///< A number as it was written. Empty for null.
};

/// The values in a JSON text that are no object or array. Throws Error, with the cause alone.
std::vector<JsonLeaf> json_leaves(std::string_view text);

}  // namespace lockstep
