#include "sm64/index/survey.hpp"

#include "sm64/index/search.hpp"

namespace lockstep::sm64::detail {
namespace {

std::size_t tile_at(const Vec3& pos) {
    return tile_of(whole(pos.x), whole(pos.z));
}

bool is_clear_of(const Partition& objects, const Vec3& pos) {
    if (const Index* index = objects.index.get()) {
        const std::size_t tile = tile_at(pos);
        return (index->floor_grid.starts[tile] | index->ceiling_grid.starts[tile] | index->wall_grid.starts[tile]) == 0;
    }
    const auto lacks = [&](SurfaceKind kind) { return objects.list_at(kind, whole(pos.x), whole(pos.z)).empty(); };
    return lacks(SurfaceKind::floor) && lacks(SurfaceKind::ceiling) && lacks(SurfaceKind::wall);
}

/// At home, and where only the level has surfaces.
[[gnu::always_inline]] inline bool is_plain_place(const WorldView& world, const Vec3& pos) {
    return is_at_home(pos) && (!world.has_objects() || is_clear_of(world.partition(Owner::objects), pos));
}

/// Returns the wall that counts.
[[gnu::always_inline]] inline SurfaceId push_out(const Index& index, WallList walls, Vec3& pos, WallProbe probe,
                                                 bool vanish_cap) {
    const WallPoint<float> point{pos.x.value(), pos.y.value() + probe.height, pos.z.value()};
    SurfaceId last = no_surface;
    walls.for_each_push(index, point, probe.radius, vanish_cap, [&, count = 0](const Wall& wall, float depth) mutable {
        pos.x = pos.x.value() + wall.normal_x * depth;
        pos.z = pos.z.value() + wall.normal_z * depth;
        last = count++ < 4 ? wall.id : last;
    });
    return last;
}

[[gnu::always_inline]] inline bool find_floor_and_ceiling(const Index& index, const Vec3& pos, Surroundings& around) {
    const Column column{whole(pos.x), whole(pos.z)};
    const SurfaceHit floor = FloorSearch::first_match(index, column, whole(pos.y));
    if (!FloorSearch::is_final(index, floor)) [[unlikely]] {
        return false;
    }
    around.floor = floor;
    // The floor is from -11000 to 78 above y, so this cannot wrap.
    const SurfaceHit ceiling =
        CeilingSearch::first_match(index, column, whole(floor.height.value() + ceiling_search_height));
    around.ceil = ceiling;
    return CeilingSearch::is_final(index, ceiling);
}

[[gnu::noinline]] bool survey_among(const WorldView& world, WallList walls, Surroundings& around, const Probes& probes,
                                    bool vanish_cap) {
    const Index& index = *world.index();
    Vec3 pos = around.pos;
    around.lower_wall = push_out(index, walls, pos, probes[0], vanish_cap);
    if (around.lower_wall != no_surface) {
        if (!is_plain_place(world, pos)) {
            return false;
        }
        walls = {index, tile_at(pos)};
    }
    around.upper_wall = push_out(index, walls, pos, probes[1], vanish_cap);
    if (!is_plain_place(world, pos) || !find_floor_and_ceiling(index, pos, around)) {
        return false;
    }
    around.pos = pos;
    return true;
}

}  // namespace

bool survey_by_index(const WorldView& world, Surroundings& around, const Probes& probes, bool vanish_cap) {
    const Index* index = world.index();
    const Vec3& pos = around.pos;
    if (index == nullptr || !is_plain_place(world, pos)) [[unlikely]] {
        return false;
    }
    const float low = pos.y.value() + std::min(probes[0].height, probes[1].height);
    const float high = pos.y.value() + std::max(probes[0].height, probes[1].height);
    WallList walls(*index, tile_at(pos));
    if ((walls.may_be_at(low) || walls.may_be_at(high)) &&
        walls.skip_distant(*index, {pos.x.value(), low, pos.z.value()}, high)) {
        return survey_among(world, walls, around, probes, vanish_cap);
    }
    around.lower_wall = around.upper_wall = no_surface;
    return find_floor_and_ceiling(*index, pos, around);
}

}  // namespace lockstep::sm64::detail
