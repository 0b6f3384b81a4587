// `lockstep scan`: exhaustive lists of the places in a world where some glitch can happen. A game offers the scans;
// this runs one in each pose of a sweep, has another side confirm what it found, and saves scenarios.
#pragma once

#include <array>
#include <map>
#include <variant>

#include "formats/output.hpp"
#include "formats/part.hpp"
#include "model/scenario.hpp"

namespace lockstep::search {

/// Empty text stands for no value. Text needs no quoting in CSV.
using TableCell = std::variant<std::int64_t, float, std::string>;

/// A triangle that the page's map outlines while its row is chosen.
struct MapOutline {
    std::string_view role;     ///< `floor` or `ceiling`.
    std::vector<int> corners;  ///< Across and then down the map, for each in turn.
};

/// A row of a scan's list.
struct Finding {
    std::size_t kind = 0;          ///< An index into Scan::kinds.
    std::string name;              ///< For messages: `floor 0, ceiling 1`.
    std::vector<TableCell> cells;  ///< Under Scan::headings, and then Scan::object_headings.
    std::array<int, 2> at{};       ///< Across and down the map.
    std::vector<MapOutline> outlines;
    Opaque witness;  ///< For the scan's own functions.

    std::string refuted;             ///< Why the confirming side does not bear it out; empty if it does.
    std::filesystem::path scenario;  ///< Empty unless one was saved.
    std::string no_scenario;         ///< Why none was, if one was sought.
};

/// None of these can change a result.
struct ScanMethod {
    bool brute_force = false;
    unsigned threads = 1;
    /// Optional. Is told the share of the work that is done, the columns so far, and the rows so far.
    std::function<void(double fraction, std::uint64_t done, std::size_t found)> progress;
    /// Is called often by a scan that may be slow, and may throw to end it.
    std::function<void()> poll = [] {};
};

/// A confirming side's routines, by name.
using Callers = std::map<std::string_view, std::unique_ptr<Caller>>;
/// Derives a finding again from a side's answers, and says how they differ; empty if they do not.
using Refuter = std::function<std::string(const Finding&)>;

/// Play that shows a finding. All is empty for a kind that has none.
struct Demonstration {
    std::optional<Scenario> scenario;
    std::string name;  ///< The end of its file's name.
    std::string why_none;
};

struct Scan {
    std::string_view name;  ///< As it is typed.
    std::string_view noun;  ///< What a row is: `pedro spot`.
    std::vector<std::string_view> kinds;
    std::vector<std::string_view> headings;
    std::vector<std::string_view> object_headings;  ///< CSV has these only for a world with objects.
    std::vector<Finding> (*find)(const World&, const ScanMethod&);

    std::vector<std::string_view> routines;  ///< Those that confirming calls.
    Refuter (*refuter)(const Game&, const World&, const Callers&);
    Demonstration (*demonstrate)(const Game&, const World&, const Finding&) = nullptr;  ///< Optional.
};

/// What a sweep can vary of an object.
struct PoseProperty {
    std::string_view name;
    Range range;
    Value usual_step;
};

/// One swept property, and its value in some pose.
struct Setting {
    std::string name;      ///< `cog.yaw`
    std::size_t object;    ///< An index into Scans::objects.
    std::size_t property;  ///< An index into Scans::properties.
    Value value;
};

/// `upper.yaw=16 lower.x=-3`
std::string pose_text(std::span<const Setting> pose);

/// What a game offers.
struct Scans {
    std::vector<Scan> all;

    // The rest is for a game whose worlds have objects.
    std::vector<PoseProperty> properties;
    std::vector<std::string> (*objects)(const World&) = nullptr;
    /// Those that move by themselves, which `posed` holds still.
    std::vector<std::string> (*moving_objects)(const World&) = nullptr;
    /// Throws std::invalid_argument for a pose that the game cannot load.
    World (*posed)(World, std::span<const Setting>) = nullptr;
    /// A page draws the level once, and the objects in each pose.
    World (*level_alone)(const World&) = nullptr;
    World (*objects_alone)(const World&) = nullptr;

    /// Null if there is none.
    const Scan* find(std::string_view name) const;
    std::vector<std::string> objects_in(const World& world) const {
        return objects != nullptr ? objects(world) : std::vector<std::string>();
    }
    std::vector<std::string> moving_in(const World& world) const {
        return moving_objects != nullptr ? moving_objects(world) : std::vector<std::string>();
    }
};

/// `--sweep OBJECT.PROPERTY=A..B:STEP`: every combination of the ranges, the last varying fastest. With no range, it
/// is the one pose that the world has.
class Sweep {
public:
    static constexpr std::size_t most_poses = 100'000'000;

    /// The game has scans. Throws Error.
    Sweep(std::span<const std::string> ranges, const Game& game, World world);

    const World& world() const { return world_; }
    bool moves_anything() const { return !axes_.empty(); }
    std::size_t poses() const { return poses_; }
    std::vector<Setting> settings(std::size_t pose) const;
    /// Throws Error.
    World posed(std::size_t pose) const;

private:
    struct Axis {
        Setting first;
        Value step;
        std::size_t count;
    };

    Axis parse(std::string_view text) const;

    const Scans* scans_;
    World world_;
    std::vector<Axis> axes_;
    std::size_t poses_ = 1;
};

struct ScanRequest {
    const Game& game;
    const Scan& scan;
    Sweep sweep;
    ScanMethod method;              ///< In a sweep, its progress counts poses.
    Part part;                      ///< Of the poses.
    const Side* confirm = nullptr;  ///< Optional. It has the scan's routines.
    std::filesystem::path save;     ///< Optional. A folder for scenarios.
    Outputs* outputs = nullptr;     ///< What writes them, with `save`.
};

/// The named scan of the game that a world file is of. Throws Error.
ScanRequest open_scan(std::string_view name, const std::filesystem::path& world_file,
                      std::span<const std::string> ranges, std::span<const Game> games);

/// What was found in one pose.
struct Listing {
    std::vector<Setting> pose;
    World world;
    std::vector<Finding> findings;
};

/// Hands over each pose's listing in turn, until `take` returns false. Throws Error, also for a confirming side that
/// fails before it has refuted anything. After that, what it fails to check is only not confirmed.
void run_scan(const ScanRequest& request, const std::function<bool(const Listing&)>& take);

}  // namespace lockstep::search
