#include "sm64/scan/geometry.hpp"

#include <cmath>
#include <limits>

namespace lockstep::scan {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Span whole_numbers_in(Interval interval) {
    if (interval.low > interval.high) {
        return {};
    }
    return {static_cast<int>(std::ceil(interval.low)), static_cast<int>(std::floor(interval.high))};
}

}  // namespace

Span admitted_in_row(std::span<const Linear> limits, Span span, int z) {
    Interval admitted{static_cast<double>(span.first), static_cast<double>(span.last)};
    for (const Linear& limit : limits) {
        const double at_zero = limit.at(0, z);
        if (limit.per_x > 0) {
            admitted.low = std::max(admitted.low, -at_zero / limit.per_x);
        } else if (limit.per_x < 0) {
            admitted.high = std::min(admitted.high, -at_zero / limit.per_x);
        } else if (at_zero < 0) {
            return {};
        }
    }
    return whole_numbers_in(admitted);
}

Outline::Outline(const Area& area) {
    const auto point = [](int x, int z) { return Point{static_cast<double>(x), static_cast<double>(z)}; };
    corners_[0] = point(area.x.first, area.z.first);
    corners_[1] = point(area.x.last, area.z.first);
    corners_[2] = point(area.x.last, area.z.last);
    corners_[3] = point(area.x.first, area.z.last);
}

void Outline::cut(std::span<const Linear> limits) {
    for (const Linear& limit : limits) {
        // Only rounding could make this many corners, and an outline that is too large is still sound.
        if (count_ != 0 && 2 * count_ <= capacity) {
            cut(limit);
        }
    }
}

void Outline::cut(const Linear& limit) {
    std::array<Point, capacity> kept;
    std::size_t count = 0;
    Point from = corners_[count_ - 1];
    double at_from = limit.at(from.x, from.z);
    for (const Point to : std::span(corners_).first(count_)) {
        const double at_to = limit.at(to.x, to.z);
        if ((at_from < 0) != (at_to < 0)) {
            const double share = at_from / (at_from - at_to);
            kept[count++] = {from.x + share * (to.x - from.x), from.z + share * (to.z - from.z)};
        }
        if (at_to < 0) {
            whole_ = false;
        } else {
            kept[count++] = to;
        }
        from = to;
        at_from = at_to;
    }
    std::copy_n(kept.begin(), count, corners_.begin());
    count_ = count;
}

Area Outline::bounds() const {
    constexpr double rounding = 1e-6;
    return {whole_numbers_in(range_of({.per_x = 1}).widened(rounding)),
            whole_numbers_in(range_of({.per_z = 1}).widened(rounding))};
}

Interval Outline::range_of(const Linear& function) const {
    Interval range{infinity, -infinity};
    for (const Point corner : std::span(corners_).first(count_)) {
        const double value = function.at(corner.x, corner.z);
        range = {std::min(range.low, value), std::max(range.high, value)};
    }
    return range;
}

}  // namespace lockstep::scan
