#include "collision.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "games/games.hpp"
#include "report/scan_report.hpp"

namespace lockstep::python {

void find_surfaces(const GameWorld& place, const std::optional<sm64::Vec3>& mario, sm64::SurfaceKind kind,
                   batch::Points points, Hits hits, const Poll& poll) {
    constexpr std::size_t points_between_polls = 2048;
    const auto& whole = place.of(find_game("sm64")).as<sm64::World>();
    const sm64::World world = mario ? whole.around(*mario) : whole;
    const auto find_all = kind == sm64::SurfaceKind::floor ? batch::find_floors : batch::find_ceilings;
    const std::size_t total = points.x.size();
    std::vector<sm64::SurfaceHit> found(std::min(total, points_between_polls));
    const auto find = [&](std::size_t first, std::size_t count) {
        find_all(world,
                 {points.x.subspan(first, count), points.y.subspan(first, count), points.z.subspan(first, count)},
                 std::span(found).first(count), batch::widest_vectors());
        for (std::size_t i = 0; i < count; ++i) {
            hits.triangles[first + i] = found[i].surface;
            hits.heights[first + i] = found[i].height.value();
        }
    };
    const auto find_singly = [&](std::size_t point) {
        try {
            find(point, 1);
        } catch (const sm64::Halt& halt) {
            throw Stopped(
                fmt::format("point {} ({}, {}, {})", point, points.x[point], points.y[point], points.z[point]),
                exits::trap, halt.what());
        }
    };
    for (std::size_t first = 0; first < total; first += found.size()) {
        const std::size_t count = std::min(found.size(), total - first);
        try {
            find(first, count);
        } catch (const sm64::Halt&) {  // It does not say which point.
            for (std::size_t point = first; point < first + count; ++point) {
                find_singly(point);
            }
        }
        poll();
    }
}

std::string pedro_json(const GameWorld& place, const Poll& poll) {
    const Game& game = find_game("sm64");
    // One thread, since only the caller's can be interrupted.
    const search::ScanRequest request{
        .game = game,
        .scan = *game.scans->find("pedro"),
        .sweep = {{}, game, place.of(game)},
        .method = {.progress = [&](double, std::uint64_t, std::size_t) { poll(); }, .poll = poll}};
    report::ScanReport report(request, report::ScanReport::Form::json);
    search::run_scan(request, [&](const search::Listing& listing) {
        report.add(listing);
        return true;
    });
    return report.finish().text;
}

}  // namespace lockstep::python
