// `lockstep scan`: finds in each pose, confirms the witnesses, and saves scenarios.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "formats/output.hpp"
#include "formats/part.hpp"
#include "games/sm64/scan/finders.hpp"
#include "games/sm64/scan/sweep.hpp"
#include "model/game.hpp"

namespace lockstep::scan {

enum class Subject : std::uint8_t { pedro, invisible_walls };

struct Request {
    Subject subject = Subject::pedro;
    const Game* game = nullptr;  ///< Super Mario 64, whose `world` this is.
    World world;
    Method method;  ///< In a sweep, its progress counts poses.
    Sweep sweep;
    Part part;                      ///< Of the poses.
    const Side* confirm = nullptr;  ///< Optional. It has the `routines_to_confirm`.
    std::filesystem::path save;     ///< Optional. A folder for the scenarios of pedro spots.
    Outputs* outputs = nullptr;     ///< What writes them, with `save`.

    const sm64::World& terrain() const { return world.as<sm64::World>(); }
};

struct Finding {
    std::variant<PedroSpot, InvisibleWall> row;
    std::string refuted;             ///< Why the confirming side does not bear it out; empty if it does.
    std::filesystem::path scenario;  ///< Empty unless one was saved.
    std::string no_scenario;         ///< Why none was, if one was sought.
};

struct Listing {
    std::vector<Setting> pose;
    std::vector<Finding> findings;
};

std::vector<std::string_view> routines_to_confirm(Subject subject);

/// Hands over each pose's listing in turn, until `take` returns false. Throws Error, also for a confirming side that
/// fails before it has refuted anything. After that, what it fails to check is only not confirmed.
void run(const Request& request, const std::function<bool(const Listing&)>& take);

}  // namespace lockstep::scan
