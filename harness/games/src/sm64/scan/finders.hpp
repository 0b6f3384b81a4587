// Exhaustive searches of a Super Mario 64 world. docs/scans.md has the definitions.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <vector>

#include "sm64/scan/area.hpp"

namespace lockstep::scan {

/// Each kind has all the properties of those before it.
enum class PedroKind : std::uint8_t { gap, step, edge, hover };

/// A floor and a ceiling, with the first column that shows their highest kind.
struct PedroSpot {
    sm64::SurfaceId floor = sm64::no_surface;
    sm64::SurfaceId ceil = sm64::no_surface;
    PedroKind kind = PedroKind::gap;
    Column column;
    float y = 0;  ///< From here find_floor returns the floor: the floor's own height, if that will do.
    float floor_height = 0;
    float ceil_height = 0;
    Column from;                ///< Where Mario enters from; below `edge`, the column itself.
    std::uint64_t columns = 0;  ///< All those in which the pair has a gap.

    bool operator==(const PedroSpot&) const = default;
};

enum class WallKind : std::uint8_t { hole, exposed_ceiling };

/// A triangle, with the first of its columns that blocks, or else its first.
struct InvisibleWall {
    WallKind kind = WallKind::hole;
    sm64::SurfaceId triangle = sm64::no_surface;  ///< The ceiling; for a hole, the highest floor of `from`.
    Column column;
    float ceil_height = sm64::no_ceil_height;
    Column from;
    float from_y = 0;  ///< Of its highest floor.
    std::uint64_t columns = 0;
    std::uint64_t blocking = 0;  ///< Those of `columns` where this is what stops Mario.

    bool operator==(const InvisibleWall&) const = default;
};

/// Counts tests of one triangle: against a column, a vector of columns or an outline. A query counts all of its lists.
using Work = std::atomic<std::uint64_t>;

/// A search::ScanMethod, with what tests and benchmarks add to it. None of these but `area` can change a result.
struct Method {
    bool brute_force = false;  ///< Asks the world about every column.
    unsigned threads = 1;
    Area area = whole_map;
    std::function<void(double fraction, std::uint64_t done, std::size_t found)> progress;
    std::function<void()> poll = [] {};
    Work* work = nullptr;  ///< Optional.
};

/// By floor, then ceiling.
std::vector<PedroSpot> find_pedro_spots(const sm64::World& world, const Method& method);

/// By kind, then triangle.
std::vector<InvisibleWall> find_invisible_walls(const sm64::World& world, const Method& method);

}  // namespace lockstep::scan
