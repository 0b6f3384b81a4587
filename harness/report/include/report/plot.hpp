// What `lockstep plot` writes: an SVG picture of paths over their terrain, or of fields over time.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/frame_range.hpp"
#include "sides/sides.hpp"

namespace lockstep::report {

enum class ViewChoice : std::uint8_t { best, side, top };

struct PlotOptions {
    std::vector<std::string> scenarios;
    std::vector<std::string> fields;  ///< With none, it draws paths.
    Range frames = all_frames;
    ViewChoice view = ViewChoice::best;
    bool names_sides = false;  ///< In the legend.
};

/// Each side plays every scenario.
std::string plot_svg(const PlotOptions& options, std::span<const std::unique_ptr<SideChoice>> sides);

}  // namespace lockstep::report
