// Convex parts of the map, in double precision.
#pragma once

#include <array>
#include <span>

#include "sm64/scan/area.hpp"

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

}  // namespace lockstep::scan
