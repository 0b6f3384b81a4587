// Floors and ceilings as convex parts of the map, in double precision, for deciding where a scan need not look.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "sm64/scan/cells.hpp"

namespace lockstep::scan {

/// A function of x and z. As a limit, it admits the points where it is not negative.
struct Linear {
    double per_x = 0;
    double per_z = 0;
    double constant = 0;

    constexpr double at(double x, double z) const { return per_x * x + per_z * z + constant; }

    friend constexpr Linear operator-(const Linear& a, const Linear& b) {
        return {a.per_x - b.per_x, a.per_z - b.per_z, a.constant - b.constant};
    }
    constexpr Linear at_least(double low) const { return {per_x, per_z, constant - low}; }
    constexpr Linear at_most(double high) const { return {-per_x, -per_z, high - constant}; }
};

struct Interval {
    double low;
    double high;

    constexpr Interval widened(double by) const { return {low - by, high + by}; }
    constexpr bool overlaps(Interval other) const { return low <= other.high && other.low <= high; }
    constexpr bool within(Interval other) const { return low >= other.low && high <= other.high; }
};

/// The columns of `span`, in row `z`, that all the limits admit.
Span admitted_in_row(std::span<const Linear> limits, Span span, int z);

/// A convex polygon that holds every column of an area that some limits admit.
class Outline {
public:
    explicit Outline(const Area& area);

    void cut(std::span<const Linear> limits);

    /// No limit has taken anything from the area.
    bool is_whole() const { return whole_; }
    /// Empty if nothing is left.
    Area bounds() const;
    Interval range_of(const Linear& function) const;

private:
    struct Point {
        double x;
        double z;
    };

    static constexpr std::size_t capacity = 24;

    void cut(const Linear& limit);

    std::array<Point, capacity> corners_;
    std::size_t count_ = 4;
    bool whole_ = true;
};

/// More than the rounding of any sum or difference of plain heights.
inline constexpr double height_rounding = 0.01;

/// A floor or ceiling within one cell.
struct Facet {
    sm64::SurfaceId id;
    const sm64::Surface* surface;
    sm64::Owner owner;
    const sm64::Object* object;  ///< Null for the level.
    Area cell;
    std::array<Linear, 3> edges;  ///< They admit exactly the columns of the cell that the game takes to be inside.
    Linear height;
    double error;  ///< The game's height is no further than this from `height`.

    /// An intangible floor of the level does. An object's is solid.
    bool redirects_queries() const { return object == nullptr && surface->type == sm64::SurfaceType::intangible; }

    /// How far a floor's height can be from that in the next column, even when one of them is truncated.
    float step_height() const {
        const double slope = std::max(std::abs(height.per_x), std::abs(height.per_z));
        return static_cast<float>(slope + 2 * error + 1 + height_rounding);
    }
};

/// Those that Mario can meet: the level's, then the objects', each in the order in which the game tries them.
std::vector<Facet> facets_in(const sm64::World& world, sm64::SurfaceKind kind, Cell cell);

/// The part of a facet that lies in some area.
struct Piece {
    const Facet* facet;
    Area bounds;
    Interval heights;  ///< Holds all that the game computes there.
    bool fills;        ///< It has every column that the area and its cell share.

    Span row(int z) const { return bounds.z.contains(z) ? admitted_in_row(facet->edges, bounds.x, z) : Span{}; }
};

/// Nothing if it has no column there.
std::optional<Piece> piece_of(const Facet& facet, const Area& area);

/// In the same order.
std::vector<Piece> pieces_in(std::span<const Facet> facets, const Area& area);
std::vector<Piece> pieces_in(std::span<const Piece> pieces, const Area& area);

/// Holds the heights of them all.
Interval heights_of(std::span<const Piece> pieces);

/// Clipping so many pieces to both halves costs little beside asking about every column.
inline bool is_worth_halving(const Area& area, std::size_t pieces) {
    return pieces * 24 < as_unsigned(area.columns());
}

enum class Solid : std::uint8_t { always, at_times, never };

/// Of an object, or with null the level, for Mario anywhere in the area at those heights. In doubt it is `at_times`.
Solid solidity(const sm64::Object* object, const Area& area, Interval heights);

}  // namespace lockstep::scan
