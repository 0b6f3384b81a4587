// Questions to a world of Super Mario 64. Each raises Error for another game's.
#include <array>

#include <pybind11/stl.h>

#include "games/games.hpp"
#include "games/sm64/batch.hpp"
#include "interpreter.hpp"
#include "module.hpp"
#include "report/scan_report.hpp"
#include "state.hpp"

namespace lockstep::python {
namespace {

/// The caller keeps the array to itself.
template <class T>
std::span<T> items_of(const py::buffer_info& array, py::ssize_t count) {
    if (array.ndim != 1 || array.size != count || array.itemsize != sizeof(T) ||
        (count > 1 && array.strides[0] != sizeof(T))) {
        throw std::invalid_argument("expected flat arrays of one length");
    }
    return {static_cast<T*>(array.ptr), static_cast<std::size_t>(count)};
}

void fill_hits(const GameWorld& place, bool floors, const py::buffer& x, const py::buffer& y, const py::buffer& z,
               const py::buffer& triangles, const py::buffer& heights,
               const std::optional<std::array<float, 3>>& mario) {
    const std::array arrays{x.request(), y.request(), z.request(), triangles.request(true), heights.request(true)};
    const py::ssize_t count = arrays[0].size;
    const batch::PointQuery query{
        floors ? sm64::SurfaceKind::floor : sm64::SurfaceKind::ceiling,
        mario ? std::optional(sm64::Vec3{(*mario)[0], (*mario)[1], (*mario)[2]}) : std::nullopt,
        {items_of<float>(arrays[0], count), items_of<float>(arrays[1], count), items_of<float>(arrays[2], count)},
        items_of<std::int32_t>(arrays[3], count),
        items_of<float>(arrays[4], count)};
    without_lock([&](const Poll& poll) {
        if (const auto trapped = batch::answer(place.of(find_game("sm64")), query, poll)) {
            throw Stopped(trapped->point, exits::trap, trapped->cause);
        }
    });
}

/// What `lockstep scan pedro --json` prints.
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

}  // namespace

void define_collision(py::module_& module) {
    module.def("fill_hits", fill_hits);
    module.def("pedro_json", [](const GameWorld& place) {
        return without_lock([&](const Poll& poll) { return pedro_json(place, poll); });
    });
}

}  // namespace lockstep::python
