// Floor, ceiling, wall and water queries. Each search takes its candidates as a list, in the game's order.
#include "sm64/collision.hpp"

#include <cmath>

#include "sm64/geometry.hpp"

namespace lockstep::sm64 {
namespace {

using List = std::span<const SurfaceId>;

/// Only the low 16 bits are kept, so the map repeats every 65536 units: parallel universes.
i16 map_coordinate(Float coordinate) {
    return wrap<i16>(coordinate.truncated());
}

Column column_of(const Vec3& pos) {
    return {map_coordinate(pos.x), map_coordinate(pos.z)};
}

/// Follows find_floor_from_list and find_ceil_from_list. Without a match, the height is `otherwise`.
template <SurfaceKind kind>
SurfaceHit first_match(const WorldView& world, Owner owner, Column column, i32 y, Float otherwise) {
    const auto outside = [column](Vertex from, Vertex to) {
        return kind == SurfaceKind::floor ? column.side_of(from, to) < 0 : column.side_of(from, to) > 0;
    };
    const detail::Partition& partition = world.partition(owner);
    for (const SurfaceId id : partition.list_at(kind, column.x, column.z)) {
        const Surface& surface = partition.surface(id);
        const auto& [a, b, c] = surface.vertices;
        if (outside(a, b) || outside(b, c) || outside(c, a) || surface.type == SurfaceType::camera_only) {
            continue;
        }
        if (const float height = column.height_on(surface); is_within_reach<kind>(y, height) && world.is_solid(id)) {
            return {id, height};
        }
    }
    return {no_surface, otherwise};
}

template <class Real>
void push_from_each(const WorldView& world, const detail::Partition& partition, List list, const Vec3& at, Float radius,
                    bool vanish_cap, WallPush& push) {
    const WallPoint<Real> point{at.x.value(), at.y.value(), at.z.value()};
    const auto y_rounded_down = static_cast<i32>(std::floor(at.y.value()));
    const auto y_rounded_up = static_cast<i32>(std::ceil(at.y.value()));
    for (const SurfaceId id : list) {
        const Surface& wall = partition.surface(id);
        if (y_rounded_down >= wall.lower_y && y_rounded_up <= wall.upper_y && world.is_solid(id)) {
            point.push_from(wall, id, radius.value(), vanish_cap, push);
        }
    }
}

/// Follows find_wall_collisions_from_list.
void push_from_walls(const WorldView& world, Owner owner, Column column, Float offset_y, Float radius, bool vanish_cap,
                     WallPush& push) {
    const detail::Partition& partition = world.partition(owner);
    const List list = partition.list_at(SurfaceKind::wall, column.x, column.z);
    const Vec3 point{push.pos.x, push.pos.y + offset_y, push.pos.z};
    const Float reach = radius > 200.0F ? 200.0F : radius;
    if (list.empty() || std::abs(point.y.value()) > 32768) {
        return;
    }
    if (is_tiny(point.x) || is_tiny(point.y) || is_tiny(point.z) || is_tiny(reach)) [[unlikely]] {
        push_from_each<Float>(world, partition, list, point, reach, vanish_cap, push);
    } else {
        push_from_each<float>(world, partition, list, point, reach, vanish_cap, push);
    }
}

i16 level_of_first_box(std::span<const WaterBox> boxes, Float x, Float z, bool (*wanted)(i16 id)) {
    for (const WaterBox& box : boxes) {
        if (wanted(box.id) && Float::from_integer(box.x1) < x && x < Float::from_integer(box.x2) &&
            Float::from_integer(box.z1) < z && z < Float::from_integer(box.z2)) {
            return box.y;
        }
    }
    return static_cast<i16>(no_floor_height);
}

}  // namespace

SurfaceHit by_lists::find_on_objects(const WorldView& world, SurfaceKind kind, Column column, i32 y) {
    return kind == SurfaceKind::floor
               ? first_match<SurfaceKind::floor>(world, Owner::objects, column, y, no_floor_height)
               : first_match<SurfaceKind::ceiling>(world, Owner::objects, column, y, no_ceil_height);
}

SurfaceHit by_lists::find_floor(const WorldView& world, const Vec3& pos) {
    constexpr SurfaceHit none{no_surface, no_floor_height};
    const Column column = column_of(pos);
    const i16 y = map_coordinate(pos.y);
    if (!column.on_map()) {
        return none;
    }
    SurfaceHit hit = first_match<SurfaceKind::floor>(world, Owner::level, column, y, none.height);
    if (hit.surface != no_surface && world.surface(hit.surface).type == SurfaceType::intangible) {
        // With nothing beneath, this leaves no floor but the intangible one's height.
        hit =
            first_match<SurfaceKind::floor>(world, Owner::level, column, (hit.height - 200.0F).truncated(), hit.height);
    }
    // The objects' result wins if it is higher, even when it is "none" or intangible.
    const SurfaceHit on_object = first_match<SurfaceKind::floor>(world, Owner::objects, column, y, none.height);
    return on_object.height > hit.height ? on_object : hit;
}

SurfaceHit by_lists::find_ceil(const WorldView& world, const Vec3& pos) {
    constexpr SurfaceHit none{no_surface, no_ceil_height};
    const Column column = column_of(pos);
    const i16 y = map_coordinate(pos.y);
    if (!column.on_map()) {
        return none;
    }
    const SurfaceHit hit = first_match<SurfaceKind::ceiling>(world, Owner::level, column, y, none.height);
    const SurfaceHit on_object = first_match<SurfaceKind::ceiling>(world, Owner::objects, column, y, none.height);
    return on_object.height < hit.height ? on_object : hit;
}

WallPush by_lists::find_wall_collisions(const WorldView& world, const Vec3& pos, Float offset_y, Float radius,
                                        bool vanish_cap) {
    WallPush push{pos};
    const Column column = column_of(pos);
    if (column.on_map()) {
        // The cell stays the same, even if an object pushes the point out of it.
        for (const Owner owner : {Owner::objects, Owner::level}) {
            push_from_walls(world, owner, column, offset_y, radius, vanish_cap, push);
        }
    }
    return push;
}

const Surface& WorldView::surface_of_object(SurfaceId id) const {
    if (id == water_surface) {
        static constexpr Surface water{
            .normal = {0, 1, 0}, .type = SurfaceType::very_slippery, .kind = SurfaceKind::floor};
        return water;
    }
    if (object_of(id) == nullptr) {
        halt(Exit::trap, "a null pointer to a surface");
    }
    return scene_->partition.surface(id);
}

ObjectId WorldView::owner_of(SurfaceId id) const {
    const Object* object = object_of(id);
    if (object == nullptr) {
        return no_object;
    }
    return object->id != no_object ? object->id : wrap<ObjectId>(object - scene_->objects->data());
}

i16 WorldView::find_water_level(Float x, Float z) const {
    return level_of_first_box(water_boxes(), x, z, [](i16 id) { return id < 50; });
}

i16 WorldView::find_gas_level(Float x, Float z) const {
    return level_of_first_box(water_boxes(), x, z, [](i16 id) { return id >= 50 && id % 10 == 0; });
}

}  // namespace lockstep::sm64
