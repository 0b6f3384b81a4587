// The index's inner loops. They take ordinary numbers, on which host floats are the console's and nothing can trap.
#pragma once

#include <algorithm>
#include <bit>

#include "lockstep/sm64/detail/index.hpp"
#include "sm64/geometry.hpp"

namespace lockstep::sm64::detail {

/// Under `limit` in size, and either zero or far from a denormal.
[[gnu::always_inline]] inline bool is_ordinary(Float value, float limit) {
    const auto size = [](float number) { return std::bit_cast<u32>(number) << 1U; };
    if (size(value.value()) - size(tiny) < size(limit) - size(tiny)) [[likely]] {
        return true;
    }
    return size(value.value()) == 0;
}

/// On the map and in no parallel universe, with room for a probe's height before y wraps.
[[gnu::always_inline]] inline bool is_at_home(const Vec3& pos) {
    return is_ordinary(pos.x, World::boundary) && is_ordinary(pos.z, World::boundary) &&
           is_ordinary(pos.y, 3 * World::boundary);
}

inline i32 whole(Float ordinary) {
    return static_cast<i32>(ordinary.value());
}

template <SurfaceKind kind>
struct LevelSearch : Preference<kind> {
    using Preference<kind>::is_floor;

    /// The first of the tile's list that is worth a test, or its end.
    static const i32* first_candidate(const Index& index, std::size_t tile, i32 y) {
        const Grid<i32>& grid = Preference<kind>::grid_of(index);
        return next_candidate(grid.entries.data() + grid.starts[tile], y);
    }

    [[gnu::always_inline]] static SurfaceHit first_match(const Index& index, const i32* entry, Column column, i32 y) {
        for (; *entry != candidate::end; entry = next_candidate(entry + 1, y)) {
            const SurfaceId id = *entry & candidate::id_mask;
            if (const Plane& plane = index.planes[as_unsigned(id)]; contains(plane, column)) [[likely]] {
                if (const float height = column.height_on(plane); is_within_reach<kind>(y, height)) [[likely]] {
                    return {id, height};
                }
            }
        }
        return Preference<kind>::none;
    }

    [[gnu::always_inline]] static SurfaceHit first_match(const Index& index, Column column, i32 y) {
        return first_match(index, first_candidate(index, tile_of(column.x, column.z), y), column, y);
    }

private:
    static const i32* next_candidate(const i32* entry, i32 y) {
        const i32 key = candidate::key_of(wrap<i16>(is_floor ? y : ~y));
        while (*entry > key) {
            ++entry;
        }
        return entry;
    }

    [[gnu::always_inline]] static bool contains(const Plane& plane, Column column) {
        const auto& [a, b, c] = plane.corners;
        const i32 ab = column.side_of(a, b);
        const i32 bc = column.side_of(b, c);
        const i32 ca = column.side_of(c, a);
        return is_floor ? (ab | bc | ca) >= 0 : std::max(std::max(ab, bc), ca) <= 0;
    }
};

using FloorSearch = LevelSearch<SurfaceKind::floor>;
using CeilingSearch = LevelSearch<SurfaceKind::ceiling>;

/// The rest of a tile's walls, in the game's order.
class WallList {
public:
    WallList(const Index& index, std::size_t tile) {
        const WallEntry* head = index.wall_grid.entries.data() + index.wall_grid.starts[tile];
        bands_ = std::bit_cast<u64>(*head);
        next_ = head + 1;
    }

    bool may_be_at(float y) const { return (bands_ & band_of(static_cast<i32>(y))) != 0; }

    /// Passes over walls that are out of reach at every height from the point's up to `top`, which is at most 150
    /// above. Returns whether any are left.
    [[gnu::always_inline]] bool skip_distant(const Index& index, WallPoint<float> point, float top) {
        constexpr float reach = max_wall_radius + 2;  // A wall leans by at most 0.01, and rounding adds under 0.1.
        const auto low = static_cast<i16>(point.y);
        const auto high = static_cast<i16>(top);
        for (next_ = next_between(next_, low, high); next_->wall >= 0; next_ = next_between(next_ + 1, low, high)) {
            if (std::abs(distance_to(index.walls[as_unsigned(next_->wall)], point)) <= reach) {
                return true;
            }
        }
        return false;
    }

    /// Calls `push(wall, how far)` for each wall that pushes the point.
    [[gnu::always_inline]] void for_each_push(const Index& index, WallPoint<float> point, float radius, bool vanish_cap,
                                              auto push) const {
        const auto y = static_cast<i16>(point.y);
        for (const WallEntry* entry = next_between(next_, y, y); entry->wall >= 0;
             entry = next_between(entry + 1, y, y)) {
            const Wall& wall = index.walls[as_unsigned(entry->wall)];
            const float distance = distance_to(wall, point);
            if (std::abs(distance) <= radius && contains(wall, point) &&
                !(vanish_cap && wall.lets_vanish_cap_through)) {
                push(wall, radius - distance);
            }
        }
    }

private:
    static const WallEntry* next_between(const WallEntry* entry, i16 low, i16 high) {
        while (high < entry->lower_y || low > entry->upper_y) {
            ++entry;
        }
        return entry;
    }

    static float distance_to(const Wall& wall, WallPoint<float> point) {
        return wall.normal_x * point.x + wall.normal_y * point.y + wall.normal_z * point.z + wall.origin_offset;
    }

    [[gnu::always_inline]] static bool contains(const Wall& wall, WallPoint<float> point) {
        const float across = point.x * wall.across_x + point.z * wall.across_z;
        Wall::Edges sides;
        for (std::size_t i = 0; i < sides.size(); ++i) {
            sides[i] = (wall.from_y[i] - point.y) * wall.run[i] - (wall.from_across[i] - across) * wall.rise[i];
        }
        const auto greater = [](float a, float b) { return a > b ? a : b; };  // std::max would branch.
        return greater(greater(sides[0], sides[1]), sides[2]) <= 0 && point.y >= wall.lower_y &&
               point.y <= wall.upper_y;
    }

    u64 bands_;
    const WallEntry* next_;
};

}  // namespace lockstep::sm64::detail
