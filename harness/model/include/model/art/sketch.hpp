// Terrain as outlines, in a few inks and of a bounded size.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>

namespace lockstep::art {

/// On the picture, in the world's units. y grows downward.
struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

/// Empty until something is added.
struct Box {
    double left = std::numeric_limits<double>::infinity();
    double top = left;
    double right = -left;
    double bottom = -left;

    static Box at(Point point) { return {point.x, point.y, point.x, point.y}; }

    bool empty() const { return right < left || bottom < top; }
    double width() const { return right - left; }
    double height() const { return bottom - top; }
    Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
    Box grown(double by) const { return {left - by, top - by, right + by, bottom + by}; }

    friend Box operator|(const Box& a, const Box& b) {
        return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
                std::max(a.bottom, b.bottom)};
    }
    friend Box operator&(const Box& a, const Box& b) {
        return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
                std::min(a.bottom, b.bottom)};
    }
};

/// In the order in which they are laid down. harness/report/assets/inks.css has their colours.
enum class Ink : std::uint8_t {
    other_plane,
    off_section,
    lowest_floor,  ///< The first of `floor_shades`, by height.
    highest_floor = lowest_floor + 7,
    water,
    solid,
    platform,
    barrier,
    crumbling,
    conveyor,
    hazard,
    object,
    item,
    portal,
    wall_line,
    ceiling_line,
    floor_line,
    limit,
    reach,
};

inline constexpr int floor_shades = static_cast<int>(Ink::highest_floor) - static_cast<int>(Ink::lowest_floor) + 1;

/// Its class in the style sheet.
std::string style_of(Ink ink);
/// For a legend. The shades of a floor share theirs.
std::string_view meaning_of(Ink ink);

class Sketch {
public:
    static constexpr std::size_t most_bytes = 2'000'000;

    void polygon(Ink ink, std::span<const Point> corners);
    void rectangle(Ink ink, const Box& box);
    void line(Ink ink, Point from, Point to);

    /// SVG path data.
    const std::map<Ink, std::string>& layers() const { return layers_; }
    /// Shapes that came after it was full.
    std::uint64_t left_out() const { return left_out_; }
    /// Of all that was drawn.
    const Box& bounds() const { return bounds_; }

private:
    void add(Ink ink, std::span<const Point> points, std::string_view ending);

    std::map<Ink, std::string> layers_;
    Box bounds_;
    std::size_t bytes_ = 0;
    std::uint64_t left_out_ = 0;
};

}  // namespace lockstep::art
