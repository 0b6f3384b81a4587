// What the game's own collision queries say of a column. Every definition and every witness rests on these alone.
#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "sm64/scan/finders.hpp"

namespace lockstep::scan {

using sm64::height_slack;
/// The search for a ceiling starts this far above the floor.
inline constexpr float ceiling_search_rise = 80;
/// Queries keep 16 bits of a height. Within this distance of 0, no height that a scan derives from another wraps.
inline constexpr double plain_heights = 32'000;

struct Floor {
    sm64::SurfaceHit hit;
    int found_from;  ///< The greatest whole height from which find_floor returns it.
};

/// Asks the world, with the objects that are solid for Mario at `mario`. A subclass may ask machine code.
class Queries {
public:
    explicit Queries(const sm64::World& world, Work* work = nullptr);
    virtual ~Queries() = default;

    const sm64::World& world() const { return world_; }

    virtual sm64::SurfaceHit find_floor(const sm64::Vec3& mario, const sm64::Vec3& pos) const;
    virtual sm64::SurfaceHit find_ceil(const sm64::Vec3& mario, const sm64::Vec3& pos) const;
    virtual sm64::Vec3 pushed_by_walls(const sm64::Vec3& mario, const sm64::Vec3& pos, float offset_y,
                                       float radius) const;

    /// Sets `floors` to each that find_floor returns from some height, while Mario stands on it.
    void floors_to_stand_on(Column column, std::vector<Floor>& floors) const;
    /// The highest of those. With none, it is what find_floor gives for none.
    sm64::SurfaceHit top(Column column) const;

    /// Those with a surface in the column's cell. Without any, it does not matter there where Mario is.
    std::span<const sm64::Object* const> objects_near(Column column) const { return contents_at(column).objects; }
    std::span<const sm64::SurfaceId> intangible_floors_near(Column column) const {
        return contents_at(column).intangible_floors;
    }

    void add_work(std::size_t tests) const {
        if (work_ != nullptr) {
            *work_ += tests;
        }
    }

private:
    struct Contents {
        std::vector<sm64::SurfaceId> intangible_floors;  ///< Of the level.
        std::vector<const sm64::Object*> objects;
    };

    const Contents& contents_at(Column column) const;
    void add_work(sm64::SurfaceKind kind, const sm64::Vec3& pos) const;
    /// Of the floors that cover it, from the highest down.
    std::vector<float> floor_heights_in(Column column) const;

    const sm64::World& world_;
    Work* work_;
    std::vector<Contents> cells_;  ///< And last, for what is off the map.
};

/// The queries of a frame that Mario starts at one place.
struct Frame {
    static constexpr Span heights{std::numeric_limits<i16>::min(), std::numeric_limits<i16>::max()};

    const Queries& queries;
    sm64::Vec3 mario;

    sm64::SurfaceHit find_floor(const sm64::Vec3& pos) const { return queries.find_floor(mario, pos); }
    sm64::SurfaceHit find_ceil(const sm64::Vec3& pos) const { return queries.find_ceil(mario, pos); }
    sm64::Vec3 pushed_by_walls(const sm64::Vec3& pos, float offset_y, float radius) const {
        return queries.pushed_by_walls(mario, pos, offset_y, radius);
    }

    sm64::SurfaceHit ceiling_over(Column column, sm64::Float floor_height) const {
        return find_ceil(column.at(floor_height + ceiling_search_rise));
    }

    /// Sets `floors` to each that find_floor returns from some height.
    void all_floors(Column column, std::vector<Floor>& floors) const;
    /// Of those. With none, it is what find_floor gives for none.
    sm64::SurfaceHit highest_floor(Column column) const;

    /// Calls `visit` with each ceiling that find_ceil returns from some height, from the lowest up.
    void each_ceiling(Column column, const auto& visit) const {
        for (int y = heights.first; y <= heights.last;) {
            const sm64::SurfaceHit hit = find_ceil(column.at(sm64::Float::from_integer(y)));
            if (hit.surface == sm64::no_surface) {
                return;
            }
            visit(hit);
            y = std::max(y, static_cast<int>(std::floor(hit.height.value() + height_slack))) + 1;
        }
    }
};

/// Of a floor's or ceiling's plane, rounded as the game does it. Real is a float or a vector of them.
template <class Real>
Real height_on(const sm64::Surface& surface, const Real& x, const Real& z) {
    const sm64::Vec3& normal = surface.normal;
    return -(x * Real(normal.x.value()) + Real(normal.z.value()) * z + Real(surface.origin_offset.value())) /
           Real(normal.y.value());
}

inline float height_on(const sm64::Surface& surface, Column column) {
    return height_on(surface, static_cast<float>(column.x), static_cast<float>(column.z));
}

}  // namespace lockstep::scan
