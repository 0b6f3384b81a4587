// Floor, ceiling, wall and water queries. Each search takes its candidates as a list, in the game's order.
#include <cmath>

#include "lockstep/sm64/world.hpp"

namespace lockstep::sm64 {
namespace {

using List = std::span<const SurfaceId>;
using Surfaces = std::span<const Surface>;

constexpr float height_slack = 78;

/// Only the low 16 bits are kept, so the map repeats every 65536 units: parallel universes.
i16 map_coordinate(Float coordinate) {
    return wrap<i16>(coordinate.truncated());
}

struct Column {
    i32 x;
    i32 z;

    explicit Column(const Vec3& pos) : x(map_coordinate(pos.x)), z(map_coordinate(pos.z)) {}

    bool on_map() const { return std::abs(x) < World::boundary && std::abs(z) < World::boundary; }

    List list(const World& world, SurfaceKind kind, Owner owner) const {
        return world.cell_list(kind, (x + World::boundary) / World::cell_size, (z + World::boundary) / World::cell_size,
                               owner);
    }

    i32 side_of(Vertex from, Vertex to) const {
        return wrapping_sub(wrapping_mul(from.z - z, to.x - from.x), wrapping_mul(from.x - x, to.z - from.z));
    }

    /// Host floats will do: with 16-bit coordinates and |normal.y| > 0.01, nothing can trap or underflow.
    float height_on(const Surface& surface) const {
        const Vec3& normal = surface.normal;
        return -(static_cast<float>(x) * normal.x.value() + normal.z.value() * static_cast<float>(z) +
                 surface.origin_offset.value()) /
               normal.y.value();
    }
};

/// Follows find_floor_from_list and find_ceil_from_list. Without a match, the height is `otherwise`.
template <SurfaceKind kind>
SurfaceHit first_match(Surfaces surfaces, List list, Column column, i32 y, Float otherwise) {
    constexpr bool is_floor = kind == SurfaceKind::floor;
    const auto outside = [column](Vertex from, Vertex to) {
        return is_floor ? column.side_of(from, to) < 0 : column.side_of(from, to) > 0;
    };
    for (const SurfaceId id : list) {
        const Surface& surface = surfaces[as_unsigned(id)];
        const auto& [a, b, c] = surface.vertices;
        if (outside(a, b) || outside(b, c) || outside(c, a) || surface.type == SurfaceType::camera_only) {
            continue;
        }
        const float height = column.height_on(surface);
        const auto from = static_cast<float>(y);
        if (is_floor ? from >= height - height_slack : from <= height + height_slack) {
            return {id, height};
        }
    }
    return {no_surface, otherwise};
}

/// One wall query, computed in Float, or in host floats where those give the same.
template <class Real>
class WallSearch {
public:
    WallSearch(const Vec3& point, Float radius)
        : x_(point.x.value()),
          y_(point.y.value()),
          z_(point.z.value()),
          radius_(radius.value()),
          y_rounded_down_(static_cast<i32>(std::floor(point.y.value()))),
          y_rounded_up_(static_cast<i32>(std::ceil(point.y.value()))) {}

    /// Every wall is tested against the same point, and the pushes add up.
    void run(Surfaces surfaces, List list, bool vanish_cap, WallPush& push) const {
        for (const SurfaceId id : list) {
            const Surface& wall = surfaces[as_unsigned(id)];
            if (y_rounded_down_ < wall.lower_y || y_rounded_up_ > wall.upper_y) {
                continue;
            }
            const Vec3& normal = wall.normal;
            const Real distance =
                real(normal.x) * x_ + real(normal.y) * y_ + real(normal.z) * z_ + real(wall.origin_offset);
            if (distance < -radius_ || distance > radius_ || !within_outline(wall) || lets_through(wall, vanish_cap)) {
                continue;
            }
            push.pos.x += normal.x * (radius_ - distance);
            push.pos.z += normal.z * (radius_ - distance);
            if (as_unsigned(push.count) < push.walls.size()) {
                push.walls[as_unsigned(push.count)] = id;
            }
            ++push.count;
        }
    }

private:
    static Real real(Float value) { return value.value(); }
    static Real whole(i32 value) { return static_cast<float>(value); }

    static bool lets_through(const Surface& wall, bool vanish_cap) {
        return wall.type == SurfaceType::camera_only || (wall.type == SurfaceType::vanish_cap_wall && vanish_cap);
    }

    /// Seen along x or along z.
    bool within_outline(const Surface& wall) const {
        const Real across = wall.faces_x ? -z_ : x_;
        const bool faces_positive = real(wall.faces_x ? wall.normal.x : wall.normal.z) > 0.0F;
        Vertex from = wall.vertices.back();
        for (const Vertex to : wall.vertices) {
            const i32 from_across = wall.faces_x ? -from.z : from.x;
            const i32 to_across = wall.faces_x ? -to.z : to.x;
            const Real side = (whole(from.y) - y_) * whole(to_across - from_across) -
                              (whole(from_across) - across) * whole(to.y - from.y);
            if (faces_positive ? side > 0.0F : side < 0.0F) {
                return false;
            }
            from = to;
        }
        return true;
    }

    Real x_;
    Real y_;
    Real z_;
    Real radius_;
    i32 y_rounded_down_;
    i32 y_rounded_up_;
};

/// Only such a number can lead a wall query to a denormal.
bool is_tiny(Float value) {
    return std::abs(value.value()) < 0x1p-40F && value != 0.0F;
}

/// Follows find_wall_collisions_from_list.
void push_from_walls(Surfaces surfaces, List list, Float offset_y, Float radius, bool vanish_cap, WallPush& push) {
    const Vec3 point{push.pos.x, push.pos.y + offset_y, push.pos.z};
    const Float reach = radius > 200.0F ? 200.0F : radius;
    if (list.empty() || std::abs(point.y.value()) > 32768) {
        return;
    }
    if (is_tiny(point.x) || is_tiny(point.y) || is_tiny(point.z) || is_tiny(reach)) [[unlikely]] {
        WallSearch<Float>(point, reach).run(surfaces, list, vanish_cap, push);
    } else {
        WallSearch<float>(point, reach).run(surfaces, list, vanish_cap, push);
    }
}

i16 level_of_first_box(const Mesh& mesh, Float x, Float z, bool (*wanted)(i16 id)) {
    for (const WaterBox& box : mesh.water_boxes) {
        if (wanted(box.id) && Float::from_integer(box.x1) < x && x < Float::from_integer(box.x2) &&
            Float::from_integer(box.z1) < z && z < Float::from_integer(box.z2)) {
            return box.y;
        }
    }
    return static_cast<i16>(no_floor_height);
}

}  // namespace

SurfaceHit World::find_floor(const Vec3& pos) const {
    constexpr SurfaceHit none{no_surface, no_floor_height};
    const Column column(pos);
    const i16 y = map_coordinate(pos.y);
    if (!column.on_map()) {
        return none;
    }
    const List list = column.list(*this, SurfaceKind::floor, Owner::level);
    SurfaceHit hit = first_match<SurfaceKind::floor>(surfaces_, list, column, y, none.height);
    if (hit.surface != no_surface && surface(hit.surface).type == SurfaceType::intangible) {
        // With nothing beneath, this leaves no floor but the intangible one's height.
        hit = first_match<SurfaceKind::floor>(surfaces_, list, column, (hit.height - 200.0F).truncated(), hit.height);
    }
    // The objects' result wins if it is higher, even when it is "none" or intangible.
    const List of_objects = column.list(*this, SurfaceKind::floor, Owner::objects);
    const SurfaceHit on_object = first_match<SurfaceKind::floor>(surfaces_, of_objects, column, y, none.height);
    return on_object.height > hit.height ? on_object : hit;
}

SurfaceHit World::find_ceil(const Vec3& pos) const {
    constexpr SurfaceHit none{no_surface, no_ceil_height};
    const Column column(pos);
    const i16 y = map_coordinate(pos.y);
    if (!column.on_map()) {
        return none;
    }
    const auto first_of = [&](Owner owner) {
        const List list = column.list(*this, SurfaceKind::ceiling, owner);
        return first_match<SurfaceKind::ceiling>(surfaces_, list, column, y, none.height);
    };
    const SurfaceHit hit = first_of(Owner::level);
    const SurfaceHit on_object = first_of(Owner::objects);
    return on_object.height < hit.height ? on_object : hit;
}

WallPush World::find_wall_collisions(const Vec3& pos, Float offset_y, Float radius, bool vanish_cap) const {
    WallPush push{pos};
    const Column column(pos);
    if (column.on_map()) {
        // The cell stays the same, even if an object pushes the point out of it.
        for (const Owner owner : {Owner::objects, Owner::level}) {
            push_from_walls(surfaces_, column.list(*this, SurfaceKind::wall, owner), offset_y, radius, vanish_cap,
                            push);
        }
    }
    return push;
}

i16 World::find_water_level(Float x, Float z) const {
    return level_of_first_box(mesh_, x, z, [](i16 id) { return id < 50; });
}

i16 World::find_gas_level(Float x, Float z) const {
    return level_of_first_box(mesh_, x, z, [](i16 id) { return id >= 50 && id % 10 == 0; });
}

}  // namespace lockstep::sm64
