// What `lockstep plot` writes: an SVG picture of paths over their terrain, or of fields over time.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/art/artist.hpp"
#include "model/scenario.hpp"

namespace lockstep::report {

/// The first time that the player leaves the ground.
struct Jump {
    double apex = 0;          ///< How far the feet rise above where they last stood.
    std::size_t airtime = 0;  ///< The frames that end in the air.
    bool landed = false;
};

/// One frame or, in a long run, several.
struct Sample {
    std::size_t frame = 0;              ///< The first of them,
    std::optional<art::Figure> figure;  ///< and where the player was then.
    std::vector<art::Box> values;       ///< For each field, the frames across and its finite values down.
};

/// One scenario on one side, in a bounded number of samples.
struct Curve {
    std::string name;
    std::string about;
    const Game* game = nullptr;
    World world;
    std::vector<Sample> samples;
    std::size_t frames_a_sample = 1;
    std::optional<Jump> jump;
    std::string ending;  ///< If the run ended before its inputs did.
};

/// With no fields, it follows the player. Throws Error if that leaves nothing to draw.
Curve trace_curve(std::string name, const Scenario& scenario, const Side& side, std::span<const std::string> fields,
                  Range frames);

enum class ViewChoice : std::uint8_t { best, side, top };

/// Curves in one world share a panel.
std::string paths_svg(std::span<const Curve> curves, ViewChoice view);
/// A panel for each of the fields that the curves were traced with.
std::string fields_svg(std::span<const Curve> curves, std::span<const std::string> fields);

}  // namespace lockstep::report
