#include "formats/import.hpp"

#include <algorithm>

#include <fmt/ranges.h>

namespace lockstep {

void allow_only(const ImportOptions& options, std::string_view kind, const std::vector<std::string_view>& allowed) {
    const std::vector<std::pair<std::string_view, bool>> all{
        {"--level", !options.mesh.level.empty()}, {"--scale", options.mesh.scale.has_value()},
        {"--world", !options.world.empty()},      {"--frames", options.frames.has_value()},
        {"--start", !options.start.empty()},      {"--camera-yaw", !options.camera_yaw.empty()},
        {"--lag", !options.lag.empty()},          {"--row", options.row.has_value()}};
    for (const auto& [option, given] : all) {
        if (given && std::ranges::count(allowed, option) == 0) {
            throw Error(fmt::format("{}: {} does not apply to {}, which takes {}", options.file, option, kind,
                                    allowed.empty() ? "only -o" : fmt::to_string(fmt::join(allowed, ", "))));
        }
    }
}

}  // namespace lockstep
