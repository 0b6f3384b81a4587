// Fields over time, one above the other.
#include <cmath>

#include <fmt/ranges.h>

#include "plot/svg.hpp"

namespace lockstep::report {
namespace {

using art::Box;
using art::Point;

constexpr double chart_left = 88;
constexpr double chart_height = 150;

/// The values are negated, so that the larger is higher.
Box extent_of(std::span<const Curve> curves, std::size_t field) {
    Box frames;
    Box values;
    for (const Curve& curve : curves) {
        for (const Sample& sample : curve.samples) {
            frames = frames | Box::at({static_cast<double>(sample.frame), 0});
            values = values | sample.values[field];
        }
    }
    values = values.empty() ? Box::at({}) : values;
    const double spare = values.height() > 0 ? values.height() / 12 : std::max(1.0, std::abs(values.top) / 1e6);
    return {frames.left, -values.bottom - spare, std::max(frames.right, frames.left + 1), -values.top + spare};
}

/// A sample of several frames is drawn from its least value to its greatest, so that no spike is lost.
std::vector<std::optional<Point>> points_of(const Curve& curve, std::size_t field, const Chart& chart) {
    std::vector<std::optional<Point>> points;
    for (const Sample& sample : curve.samples) {
        const Box& values = sample.values[field];
        points.push_back(values.empty() ? std::nullopt : std::optional(chart.place({values.left, -values.top})));
        if (values.height() > 0) {
            points.emplace_back(chart.place({values.right, -values.bottom}));
        }
    }
    return points;
}

}  // namespace

std::string fields_svg(std::span<const Curve> curves, std::span<const std::string> fields) {
    constexpr double right = Svg::width - 2 * Svg::margin;
    Svg svg;
    double top = Svg::margin;
    for (std::size_t index = 0; index < fields.size(); ++index) {
        const Game& game = *curves.front().game;
        const Field& field = game.fields.at(fields[index].substr(0, fields[index].find('[')));
        const bool one_game = std::ranges::count(curves, &game, &Curve::game) == std::ssize(curves);
        svg.text("title", {chart_left, top + 14}, fields[index]);
        svg.text("remark last", {right, top + 14}, one_game ? field.about : "", Svg::width * 2 / 3);
        const Chart chart{{chart_left, top + 24, right, top + 24 + chart_height}, extent_of(curves, index)};
        svg.axes(chart, true, {1, one_game && field.type != Type::f32 ? 1.0 : 0.0});
        for (std::size_t series = 0; series < curves.size(); ++series) {
            svg.curve(series, curves.size() == 1, points_of(curves[series], index, chart));
        }
        top = chart.area.bottom + 28;
    }
    svg.text("tick across", {(chart_left + right) / 2, top + 2}, "frame");
    top += 24;
    for (std::size_t series = 0; series < curves.size(); ++series) {
        top = svg.legend(series, curves[series], {}, {chart_left, top}, right - chart_left);
    }
    return svg.document(fmt::format("{} over time", fmt::join(fields, ", ")), top);
}

}  // namespace lockstep::report
