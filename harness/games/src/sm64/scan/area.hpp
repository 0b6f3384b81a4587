// Rectangles of columns. A column is all the points that share a whole x and z.
#pragma once

#include <algorithm>
#include <array>

#include "lockstep/sm64/world.hpp"

namespace lockstep::scan {

/// Both ends are included.
struct Span {
    int first = 0;
    int last = -1;

    constexpr bool empty() const { return last < first; }
    constexpr int size() const { return empty() ? 0 : last - first + 1; }
    constexpr bool contains(int value) const { return value >= first && value <= last; }
    constexpr Span grown(int by) const { return {first - by, last + by}; }

    friend constexpr Span operator&(Span a, Span b) { return {std::max(a.first, b.first), std::min(a.last, b.last)}; }
};

struct Column {
    int x = 0;
    int z = 0;

    /// In the order in which they are tried as witnesses. Opposite ones are adjacent.
    constexpr std::array<Column, 4> neighbours() const { return {{{x - 1, z}, {x + 1, z}, {x, z - 1}, {x, z + 1}}}; }
    constexpr bool comes_before(Column other) const { return z != other.z ? z < other.z : x < other.x; }
    constexpr sm64::Vec3 at(sm64::Float y) const {
        return {sm64::Float::from_integer(x), y, sm64::Float::from_integer(z)};
    }

    bool operator==(const Column&) const = default;
};

struct Area {
    Span x;
    Span z;

    constexpr bool empty() const { return x.empty() || z.empty(); }
    constexpr bool contains(Column column) const { return x.contains(column.x) && z.contains(column.z); }
    constexpr int columns() const { return x.size() * z.size(); }
    constexpr int longer_side() const { return std::max(x.size(), z.size()); }
    constexpr Area grown(int by) const { return {x.grown(by), z.grown(by)}; }

    /// Cuts the longer side.
    constexpr std::array<Area, 2> halves() const {
        std::array<Area, 2> parts{*this, *this};
        Span Area::*const side = x.size() > z.size() ? &Area::x : &Area::z;
        (parts[1].*side).first += longer_side() / 2;
        (parts[0].*side).last = (parts[1].*side).first - 1;
        return parts;
    }

    friend constexpr Area operator&(const Area& a, const Area& b) { return {a.x & b.x, a.z & b.z}; }
};

inline constexpr Span across_map{1 - sm64::World::boundary, sm64::World::boundary - 1};
inline constexpr Area whole_map{across_map, across_map};

}  // namespace lockstep::scan
