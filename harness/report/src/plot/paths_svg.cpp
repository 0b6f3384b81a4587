// Paths over their terrain, a panel for each world.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "plot/svg.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

using art::Box;
using art::Figure;
using art::Point;

constexpr std::size_t most_across = 5;
constexpr double least_height = 250;  // Of a panel, without its legend.

using Panel = std::vector<const Curve*>;

std::vector<Panel> panels_of(std::span<const Curve> curves) {
    std::vector<Panel> panels;
    for (const Curve& curve : curves) {
        const auto same = std::ranges::find_if(panels, [&](const Panel& panel) {
            return panel.front()->game == curve.game && panel.front()->world.data == curve.world.data;
        });
        (same == panels.end() ? panels.emplace_back() : *same).push_back(&curve);
    }
    return panels;
}

std::vector<Figure> figures_of(std::span<const Curve* const> curves) {
    std::vector<Figure> figures;
    for (const Curve* curve : curves) {
        for (const Sample& sample : curve->samples) {
            if (sample.figure) {
                figures.push_back(*sample.figure);
            }
        }
    }
    return figures;
}

art::View view_for(const Artist& artist, std::span<const Figure> figures, ViewChoice choice) {
    const std::vector<art::View> views = art::views_of(artist, figures);
    return choice == ViewChoice::best || (views.front() == art::View::top) == (choice == ViewChoice::top)
               ? views.front()
               : views.back();
}

/// Widens one side of the window, so that both axes have one scale. Seen from the side, spare height goes to the sky.
Box fitted(const Box& window, const Box& area, art::View view) {
    const double scale = std::max(window.width() / area.width(), window.height() / area.height());
    const Point centre = window.centre();
    const Point half{area.width() * scale / 2, area.height() * scale / 2};
    const double bottom = view == art::View::top ? centre.y + half.y : std::lerp(window.bottom, centre.y + half.y, 0.3);
    return {centre.x - half.x, bottom - 2 * half.y, centre.x + half.x, bottom};
}

/// For the numbers beside the vertical axis.
double tick_room(const Box& window) {
    const double farthest = std::max(std::abs(window.top), std::abs(window.bottom)) + window.width();
    return std::max(38.0, 7.5 * static_cast<double>(fmt::formatted_size("{:.0f}", -farthest)));
}

std::vector<std::string> jump_remarks(const Curve& curve) {
    if (!curve.jump) {
        return {};
    }
    const std::string_view bound = curve.jump->landed ? "" : "\u2265 ";
    return {
        fmt::format("apex {}{} {}", bound, std::round(curve.jump->apex * 100) / 100, curve.game->artist->traits().unit),
        fmt::format("airtime {}{}", bound, counted(curve.jump->airtime, "frame"))};
}

void draw_terrain(Svg& svg, const Chart& chart, const art::Sketch& sketch) {
    const auto& [area, values] = chart;
    svg.raw(fmt::format(
        "<svg x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" viewBox=\"{:.2f} {:.2f} {:.2f} {:.2f}\">\n",
        area.left, area.top, area.width(), area.height(), values.left, values.top, values.width(), values.height()));
    for (const auto& [ink, path] : sketch.layers()) {
        svg.raw(fmt::format("<path class=\"ink {}\" d=\"{}\"><title>{}</title></path>\n", art::style_of(ink), path,
                            art::meaning_of(ink)));
    }
    svg.raw("</svg>\n");
}

void draw_path(Svg& svg, const Chart& chart, const art::Camera& camera, const Panel& panel, std::size_t series) {
    const Curve* curve = panel[series];
    if (const std::vector<Figure> figures = figures_of({&curve, 1}); !figures.empty()) {
        const Box body = camera.body(figures.front());
        svg.rectangle("body " + series_style(series),
                      Box::at(chart.place({body.left, body.top})) | Box::at(chart.place({body.right, body.bottom})));
    }
    std::vector<std::optional<Point>> points;
    for (const Sample& sample : curve->samples) {
        points.push_back(sample.figure ? std::optional(chart.place(camera.centre(*sample.figure))) : std::nullopt);
    }
    svg.curve(series, panel.size() == 1, points);
}

/// The panel's chart takes what it needs of `room`, and its legend follows. Returns where that ends.
double draw_panel(Svg& svg, const Panel& panel, ViewChoice choice, const Box& room) {
    const Game& game = *panel.front()->game;
    const Artist& artist = *game.artist;
    const std::vector<Figure> figures = figures_of(panel);
    if (figures.empty()) {
        throw Error(panel.front()->name + ": the player is nowhere that can be drawn; --fields shows the values");
    }
    art::Camera camera = art::camera_on(view_for(artist, figures, choice), figures, figures.front());
    Box area{room.left + tick_room(camera.window), room.top + 42, room.right, room.bottom};
    const double aspect = camera.window.height() / std::max(camera.window.width(), 1.0);
    area.bottom = std::min(area.bottom, area.top + std::max(least_height - 42, 1.4 * aspect * area.width()));
    const double spare = std::max(artist.traits().stature / 2, camera.window.width() / 50);
    const Chart chart{area, fitted(camera.window.grown(spare), area, camera.view)};
    camera.window = chart.values;
    const art::Sketch sketch = art::draw_around(artist, panel.front()->world, camera, figures.front());

    const art::Axes axes = art::axes_of(camera.view);
    const std::string caption = art::caption_of(camera);
    svg.text("title", {area.left, room.top + 14}, game.name, area.width());
    svg.text("remark", {area.left, room.top + 32},
             fmt::format(
                 "{} and {}{}", axes.across, axes.down,
                 area.width() < 300 || caption.empty() ? fmt::format(", in {}", artist.traits().unit) : ", " + caption),
             area.width());
    draw_terrain(svg, chart, sketch);
    svg.axes(chart, axes.inverted, {1, 1});
    double bottom = area.bottom + 38;
    for (std::size_t series = 0; series < panel.size(); ++series) {
        draw_path(svg, chart, camera, panel, series);
        bottom = svg.legend(series, *panel[series], jump_remarks(*panel[series]), {area.left, bottom}, area.width());
    }
    if (sketch.left_out() != 0 || camera.window.width() < chart.values.width() ||
        camera.window.height() < chart.values.height()) {
        svg.text("remark", {area.left, bottom}, "some terrain is left out", area.width());
        bottom += Svg::line_height;
    }
    return bottom;
}

}  // namespace

std::string paths_svg(std::span<const Curve> curves, ViewChoice view) {
    const std::vector<Panel> panels = panels_of(curves);
    const std::size_t across = panels.size() <= most_across ? panels.size() : most_across - 1;
    const double width = (Svg::width - Svg::margin) / static_cast<double>(across);
    const double height = across == 1 ? 2 * least_height : least_height;
    Svg svg;
    double top = Svg::margin;
    double bottom = top;
    for (std::size_t index = 0; index < panels.size(); ++index) {
        top = index % across == 0 ? bottom : top;
        const double left = Svg::margin / 2 + width * static_cast<double>(index % across);
        bottom = std::max(bottom, draw_panel(svg, panels[index], view, {left, top, left + width - 8, top + height}));
    }
    return svg.document("Paths over their terrain", bottom);
}

}  // namespace lockstep::report
