#include "plot/svg.hpp"

#include <cmath>

#include <fmt/ranges.h>

#include "assets.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

constexpr double letter_width = 6.6;
constexpr std::size_t series_styles = 6;
constexpr std::size_t most_dots = 120;

/// Round numbers from `low` to `high`, at least `least` apart.
std::vector<double> ticks(double low, double high, double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    double step = 10 * power;
    for (const double factor : {5, 2, 1}) {
        step = factor * power >= least ? factor * power : step;
    }
    std::vector<double> found;
    const double first = std::ceil(low / step);
    for (int i = 0; i <= std::floor(high / step) - first; ++i) {
        found.push_back((first + i) * step + 0.0);
    }
    return found;
}

}  // namespace

std::string series_style(std::size_t series) {
    return fmt::format("series-{}", series % series_styles);
}

void Svg::text(std::string_view style, art::Point at, std::string_view words, double room) {
    const std::string whole = one_line(words);
    const auto letters = static_cast<std::size_t>(room / letter_width);
    const std::string fitted = fmt::format("{:.{}}", whole, letters);  // fmt counts code points.
    body_ += fmt::format("<text class=\"{}\" x=\"{:.1f}\" y=\"{:.1f}\">{}</text>\n", style, at.x, at.y,
                         xml_text(fitted == whole ? whole : fmt::format("{:.{}}\u2026", whole, letters - 1)));
}

void Svg::rectangle(std::string_view style, const art::Box& box) {
    body_ += fmt::format("<rect class=\"{}\" x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\"/>\n", style,
                         box.left, box.top, box.width(), box.height());
}

void Svg::curve(std::size_t series, bool alone, std::span<const std::optional<art::Point>> points) {
    std::string line;
    std::string dots;
    bool joined = false;
    for (const std::optional<art::Point>& point : points) {
        if (point) {
            line += fmt::format("{}{:.1f} {:.1f}", joined ? 'L' : 'M', point->x, point->y);
            dots += (alone && points.size() <= most_dots) || !joined
                        ? fmt::format("M{:.1f} {:.1f}h0", point->x, point->y)
                        : "";
        }
        joined = point.has_value();
    }
    body_ += fmt::format("<path class=\"curve {0}\" d=\"{1}\"/>\n<path class=\"dots {0}\" d=\"{2}\"/>\n",
                         series_style(series), line, dots);
}

void Svg::axes(const Chart& chart, bool inverted, art::Point steps) {
    const art::Box& area = chart.area;
    const art::Box& values = chart.values;
    const double farthest = std::max(std::abs(values.left), std::abs(values.right));
    const double gap =
        letter_width * static_cast<double>(fmt::formatted_size("{:.0f}", farthest)) + area.width() / 20 + 10;
    std::string grid;
    for (const double x : ticks(values.left, values.right, std::max(steps.x, values.width() / area.width() * gap))) {
        const double at = chart.place({x, 0}).x;
        grid += fmt::format("M{:.1f} {:.1f}V{:.1f}", at, area.top, area.bottom);
        text("tick across", {at, area.bottom + 14}, fmt::format("{:.10g}", x));
    }
    for (const double y : ticks(values.top, values.bottom, std::max(steps.y, values.height() / area.height() * 32))) {
        const double at = chart.place({0, y}).y;
        grid += fmt::format("M{:.1f} {:.1f}H{:.1f}", area.left, at, area.right);
        text("tick down", {area.left - 5, at + 4}, fmt::format("{:.10g}", inverted ? 0 - y : y));
    }
    body_ += fmt::format("<path class=\"grid\" d=\"{}\"/>\n", grid);
    rectangle("frame", area);
}

double Svg::legend(std::size_t series, const Curve& curve, std::vector<std::string> remarks, art::Point at,
                   double room) {
    constexpr double swatch = 26;
    constexpr double room_for_one_line = 600;
    if (!curve.ending.empty()) {
        remarks.push_back(curve.ending);
    }
    if (curve.frames_a_sample != 1) {
        remarks.push_back(fmt::format("{} to a point", counted(curve.frames_a_sample, "frame")));
    }
    body_ += fmt::format("<g class=\"legend\"><title>{}</title>\n<path class=\"curve {}\" d=\"M{:.1f} {:.1f}h20\"/>\n",
                         xml_text(curve.about.empty() ? curve.name : curve.name + ": " + curve.about.substr(0, 2000)),
                         series_style(series), at.x, at.y - 4);
    at.x += swatch;
    room -= swatch;
    const bool in_one_line = room >= room_for_one_line;
    text("name", at, curve.name, in_one_line && !remarks.empty() ? room / 2 : room);
    if (in_one_line) {
        text("remark last", {at.x + room, at.y}, fmt::to_string(fmt::join(remarks, ", ")), room / 2);
    } else {
        for (const std::string& remark : remarks) {
            at.y += line_height;
            text("remark", at, remark, room);
        }
    }
    body_ += "</g>\n";
    return at.y + line_height;
}

std::string Svg::document(std::string_view title, double height) const {
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" viewBox=\"0 0 {0:.0f} "
        "{1:.0f}\" "
        "role=\"img\">\n<title>{2}</title>\n<style>\n{3}</style>\n"
        "<rect class=\"paper\" width=\"100%\" height=\"100%\"/>\n{4}</svg>\n",
        width, height, xml_text(title), assets::plot_style(), body_);
}

}  // namespace lockstep::report
