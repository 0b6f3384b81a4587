#include "model/art/sketch.hpp"

#include <array>
#include <cmath>

#include <fmt/format.h>

namespace lockstep::art {
namespace {

struct InkWords {
    std::string_view style;
    std::string_view meaning;
};

InkWords words_for(Ink ink) {
    switch (ink) {
        case Ink::other_plane: return {"behind", "solid on the other plane"};
        case Ink::off_section: return {"behind", "beside the cut"};
        case Ink::water: return {"water", "water"};
        case Ink::solid: return {"solid", "solid"};
        case Ink::platform: return {"platform", "solid from above"};
        case Ink::barrier: return {"barrier", "solid but for the feet"};
        case Ink::crumbling: return {"crumbling", "crumbling"};
        case Ink::conveyor: return {"conveyor", "conveyor"};
        case Ink::hazard: return {"hazard", "harmful"};
        case Ink::object: return {"object", "object"};
        case Ink::item: return {"item", "item"};
        case Ink::portal: return {"portal", "portal"};
        case Ink::wall_line: return {"wall-line", "wall"};
        case Ink::ceiling_line: return {"ceiling-line", "ceiling"};
        case Ink::floor_line: return {"floor-line", "floor"};
        case Ink::limit: return {"limit", "limit of the level"};
        case Ink::reach: return {"limit", "an object is solid only from within this"};
        default: return {"", "floor, stronger where higher"};
    }
}

/// A hundredth of a unit is finer than any terrain.
double rounded(double coordinate) {
    return std::round(coordinate * 100) / 100 + 0.0;
}

}  // namespace

std::string style_of(Ink ink) {
    const std::string_view style = words_for(ink).style;
    return style.empty() ? fmt::format("floor-{}", static_cast<int>(ink) - static_cast<int>(Ink::lowest_floor))
                         : std::string(style);
}

std::string_view meaning_of(Ink ink) {
    return words_for(ink).meaning;
}

void Sketch::polygon(Ink ink, std::span<const Point> corners) {
    add(ink, corners, "z");
}

void Sketch::rectangle(Ink ink, const Box& box) {
    if (box.width() > 0 && box.height() > 0) {
        polygon(ink, std::array<Point, 4>{
                         {{box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}}});
    }
}

void Sketch::line(Ink ink, Point from, Point to) {
    add(ink, std::array{from, to}, "");
}

void Sketch::add(Ink ink, std::span<const Point> points, std::string_view ending) {
    if (bytes_ >= most_bytes) {
        ++left_out_;
        return;
    }
    std::string path;
    const Point* last = nullptr;
    for (const Point& point : points) {
        bounds_ = bounds_ | Box::at(point);
        if (last == nullptr || (last->x != point.x && last->y != point.y)) {
            path += fmt::format("{}{} {}", last == nullptr ? 'M' : 'L', rounded(point.x), rounded(point.y));
        } else if (point != *last) {
            path += last->y == point.y ? fmt::format("H{}", rounded(point.x)) : fmt::format("V{}", rounded(point.y));
        }
        last = &point;
    }
    bytes_ += path.size() + ending.size();
    layers_[ink].append(path).append(ending);
}

}  // namespace lockstep::art
