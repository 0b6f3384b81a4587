// World's queries, answered from the index. Whatever might trap, or is rare, is left to the cell lists.
#include "sm64/collision.hpp"
#include "sm64/index/search.hpp"

namespace lockstep::sm64 {
namespace {

using namespace detail;

// The less usual cases are functions of their own, so that the usual one saves no registers for them.

template <class Search>
SurfaceHit find_by_lists(const WorldView& world, const Vec3& pos) {
    return Search::is_floor ? by_lists::find_floor(world, pos) : by_lists::find_ceil(world, pos);
}

template <class Search>
[[gnu::always_inline]] inline SurfaceHit find_on_objects(const WorldView& world, Column column, i32 y) {
    if (const Partition& objects = world.partition(Owner::objects); objects.index) {
        const SurfaceHit hit = Search::first_match(*objects.index, column, y);
        if (hit.surface == no_surface) {
            return hit;
        }
        if (world.is_solid(objects.first + hit.surface)) {
            return {objects.first + hit.surface, hit.height};
        }
    }
    const SurfaceKind kind = Search::is_floor ? SurfaceKind::floor : SurfaceKind::ceiling;
    return world.has_objects() ? by_lists::find_on_objects(world, kind, column, y) : Search::none;
}

template <class Search>
[[gnu::noinline]] SurfaceHit find_anywhere(const WorldView& world, const Vec3& pos) {
    if (!is_ordinary(pos.x, 0x1p31F) || !is_ordinary(pos.y, 0x1p31F) || !is_ordinary(pos.z, 0x1p31F)) {
        return find_by_lists<Search>(world, pos);
    }
    const Column column{wrap<i16>(whole(pos.x)), wrap<i16>(whole(pos.z))};
    if (!column.on_map()) {
        return Search::none;
    }
    const Index& index = *world.index();
    const i16 y = wrap<i16>(whole(pos.y));
    const SurfaceHit hit = Search::first_match(index, column, y);
    if (!Search::is_final(index, hit)) {
        return find_by_lists<Search>(world, pos);
    }
    const SurfaceHit on_object = find_on_objects<Search>(world, column, y);
    return Search::is_nearer(on_object, hit) ? on_object : hit;
}

template <class Search>
[[gnu::noinline]] SurfaceHit find_from(const WorldView& world, const Vec3& pos, const i32* entry, i32 x, i32 y, i32 z) {
    const SurfaceHit hit = Search::first_match(*world.index(), entry, {x, z}, y);
    return Search::is_final(*world.index(), hit) ? hit : find_by_lists<Search>(world, pos);
}

template <class Search>
[[gnu::always_inline]] inline SurfaceHit find(const WorldView& world, const Vec3& pos) {
    const Index* index = world.index();
    if (index == nullptr) {
        return find_by_lists<Search>(world, pos);
    }
    if (world.has_objects() || !is_at_home(pos)) [[unlikely]] {
        return find_anywhere<Search>(world, pos);
    }
    const i32 x = whole(pos.x);
    const i32 y = whole(pos.y);
    const i32 z = whole(pos.z);
    const i32* entry = Search::first_candidate(*index, tile_of(x, z), y);
    return *entry == candidate::end ? Search::none : find_from<Search>(world, pos, entry, x, y, z);
}

bool may_have_walls(const Partition& objects, const Vec3& pos, float y) {
    const i32 x = whole(pos.x);
    const i32 z = whole(pos.z);
    return objects.index ? WallList(*objects.index, tile_of(x, z)).may_be_at(y)
                         : !objects.list_at(SurfaceKind::wall, x, z).empty();
}

[[gnu::noinline]] WallPush pushed_by(const Index& index, WallList walls, const Vec3& pos, float y, float radius,
                                     bool vanish_cap) {
    WallPush push{pos};
    walls.for_each_push(index, {pos.x.value(), y, pos.z.value()}, radius, vanish_cap,
                        [&](const Wall& wall, float depth) {
                            push.pos.x = push.pos.x.value() + wall.normal_x * depth;
                            push.pos.z = push.pos.z.value() + wall.normal_z * depth;
                            if (as_unsigned(push.count) < push.walls.size()) {
                                push.walls[as_unsigned(push.count)] = wall.id;
                            }
                            ++push.count;
                        });
    return push;
}

}  // namespace

SurfaceHit WorldView::find_floor(const Vec3& pos) const {
    return find<FloorSearch>(*this, pos);
}

SurfaceHit WorldView::find_ceil(const Vec3& pos) const {
    return find<CeilingSearch>(*this, pos);
}

WallPush WorldView::find_wall_collisions(const Vec3& pos, Float offset_y, Float radius, bool vanish_cap) const {
    if (index_ == nullptr || !is_at_home(pos) || !is_ordinary(offset_y, boundary / 2.0F) ||
        !is_ordinary(radius, boundary) || radius.value() > max_wall_radius) {
        return by_lists::find_wall_collisions(*this, pos, offset_y, radius, vanish_cap);
    }
    const std::size_t tile = tile_of(whole(pos.x), whole(pos.z));
    const float y = pos.y.value() + offset_y.value();
    // An object may push the point out of its tile.
    if (has_objects_ && may_have_walls(scene_->partition, pos, y)) {
        return by_lists::find_wall_collisions(*this, pos, offset_y, radius, vanish_cap);
    }
    const WallList walls(*index_, tile);
    return walls.may_be_at(y) ? pushed_by(*index_, walls, pos, y, radius.value(), vanish_cap) : WallPush{pos};
}

}  // namespace lockstep::sm64
