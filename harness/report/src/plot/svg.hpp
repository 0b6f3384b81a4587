// The parts that both kinds of plot are made of.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/art/framing.hpp"
#include "report/plot.hpp"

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

/// Curves in one world share a panel.
std::string paths_svg(std::span<const Curve> curves, ViewChoice view);
/// A panel for each of the fields that the curves were traced with.
std::string fields_svg(std::span<const Curve> curves, std::span<const std::string> fields);

/// Part of the picture, and the values that it spans.
struct Chart {
    art::Box area;
    art::Box values;

    art::Point place(art::Point value) const {
        return {area.left + (value.x - values.left) / values.width() * area.width(),
                area.top + (value.y - values.top) / values.height() * area.height()};
    }
};

class Svg {
public:
    static constexpr double width = 1000;
    static constexpr double margin = 16;
    static constexpr double line_height = 18;

    void raw(std::string_view markup) { body_ += markup; }
    /// It is cut short to fit `room`, by an estimate.
    void text(std::string_view style, art::Point at, std::string_view words, double room = width);
    void rectangle(std::string_view style, const art::Box& box);
    /// The line is broken where there is no point. If it is `alone`, and so needs no dashes, a short one has dots too.
    void curve(std::size_t series, bool alone, std::span<const std::optional<art::Point>> points);
    /// The frame of a chart, with its ticks. `steps` is the least that may lie between two, across and down.
    void axes(const Chart& chart, bool inverted, art::Point steps);
    /// The curve's name, and the remarks beside or under it. Returns the y of the next line.
    double legend(std::size_t series, const Curve& curve, std::vector<std::string> remarks, art::Point at, double room);

    std::string document(std::string_view title, double height) const;

private:
    std::string body_;
};

/// The class that has a curve's colour.
std::string series_style(std::size_t series);

}  // namespace lockstep::report
