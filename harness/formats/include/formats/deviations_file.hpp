// Known deviations: where a port differs on purpose, or for now.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "formats/condition.hpp"

namespace lockstep {

/// It covers a difference that meets all three; one that is left out is met by anything.
struct Deviation {
    std::string reason;
    std::vector<std::string> fields;
    std::string case_pattern;
    Condition when;  ///< It holds in the original's state before the call or frame.

    /// A case is `GAME/ROUTINE` or a file's path. The pattern may have `*`, and leave out folders and the extension.
    bool covers_case(std::string_view name) const;
    bool covers_field(std::string_view name) const;
};

std::vector<Deviation> read_deviations(const std::filesystem::path& path);

}  // namespace lockstep
