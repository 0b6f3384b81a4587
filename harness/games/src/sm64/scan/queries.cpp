#include "sm64/scan/queries.hpp"

#include "sm64/scan/cells.hpp"

namespace lockstep::scan {
namespace {

using sm64::SurfaceHit;
using sm64::SurfaceKind;
using sm64::Vec3;

/// The greatest whole height from which a floor is out of reach.
int just_below_reach(float floor_height) {
    return static_cast<int>(std::ceil(floor_height - height_slack)) - 1;
}

/// The game's test of a floor's edges, which wraps.
bool covers(const sm64::Surface& floor, Column column) {
    const auto is_inside = [column](sm64::Vertex from, sm64::Vertex to) {
        return wrap<i32>(i64{from.z - column.z} * (to.x - column.x) - i64{from.x - column.x} * (to.z - column.z)) >= 0;
    };
    const auto& [a, b, c] = floor.vertices;
    return is_inside(a, b) && is_inside(b, c) && is_inside(c, a);
}

SurfaceHit highest_of(const std::vector<Floor>& floors) {
    if (floors.empty()) {
        return {sm64::no_surface, sm64::no_floor_height};
    }
    return std::ranges::max(floors, {}, [](const Floor& floor) { return floor.hit.height.value(); }).hit;
}

/// A world without objects is the same from anywhere, and is quicker to ask as it is.
[[gnu::always_inline]] inline auto ask(const sm64::World& world, const Vec3& mario, const auto& query) {
    return world.mesh().objects.empty() ? query(world) : query(sm64::WorldView(world, world.scene(), mario));
}

}  // namespace

Queries::Queries(const sm64::World& world, Work* work) : world_(world), work_(work) {
    for (const Cell cell : cells_touching(whole_map)) {
        auto& [intangible, objects] = cells_.emplace_back();
        for (const sm64::SurfaceId id : world.cell_list(SurfaceKind::floor, cell.x, cell.z)) {
            if (world.surface(id).type == sm64::SurfaceType::intangible) {
                intangible.push_back(id);
            }
        }
        for (const SurfaceKind kind : {SurfaceKind::floor, SurfaceKind::ceiling, SurfaceKind::wall}) {
            for (const sm64::SurfaceId id : world.cell_list(kind, cell.x, cell.z, sm64::Owner::objects)) {
                objects.push_back(world.object_of(id));
            }
        }
        std::ranges::sort(objects);
        objects.erase(std::unique(objects.begin(), objects.end()), objects.end());
    }
    cells_.emplace_back();
}

const Queries::Contents& Queries::contents_at(Column column) const {
    if (!whole_map.contains(column)) {
        return cells_.back();
    }
    const Cell cell = Cell::of(column);
    return cells_[as_unsigned(cell.z * sm64::World::cells_across + cell.x)];
}

void Queries::add_work(SurfaceKind kind, const Vec3& pos) const {
    if (work_ == nullptr) {
        return;
    }
    if (const Column column{pos.x.truncated(), pos.z.truncated()}; whole_map.contains(column)) {
        const Cell cell = Cell::of(column);
        for (const sm64::Owner owner : owners) {
            add_work(world_.cell_list(kind, cell.x, cell.z, owner).size());
        }
    }
}

SurfaceHit Queries::find_floor(const Vec3& mario, const Vec3& pos) const {
    add_work(SurfaceKind::floor, pos);
    return ask(world_, mario, [&](const sm64::WorldView& world) { return world.find_floor(pos); });
}

SurfaceHit Queries::find_ceil(const Vec3& mario, const Vec3& pos) const {
    add_work(SurfaceKind::ceiling, pos);
    return ask(world_, mario, [&](const sm64::WorldView& world) { return world.find_ceil(pos); });
}

Vec3 Queries::pushed_by_walls(const Vec3& mario, const Vec3& pos, float offset_y, float radius) const {
    add_work(SurfaceKind::wall, pos);
    return ask(world_, mario,
               [&](const sm64::WorldView& world) { return world.find_wall_collisions(pos, offset_y, radius).pos; });
}

std::vector<float> Queries::floor_heights_in(Column column) const {
    add_work(SurfaceKind::floor, column.at(0));
    const Cell cell = Cell::of(column);
    std::vector<float> heights;
    for (const sm64::Owner owner : owners) {
        for (const sm64::SurfaceId id : world_.cell_list(SurfaceKind::floor, cell.x, cell.z, owner)) {
            if (const sm64::Surface& floor = world_.surface(id); covers(floor, column)) {
                heights.push_back(height_on(floor, column));
            }
        }
    }
    std::ranges::sort(heights, std::greater());
    heights.erase(std::unique(heights.begin(), heights.end()), heights.end());
    return heights;
}

// Floors that are next to each other in height, and on which the same objects are solid, are sought in one frame.
void Queries::floors_to_stand_on(Column column, std::vector<Floor>& floors) const {
    const auto objects = objects_near(column);
    if (objects.empty()) {
        Frame{*this, column.at(0)}.all_floors(column, floors);
        return;
    }
    floors.clear();
    const std::vector<float> heights = floor_heights_in(column);
    std::vector<Floor> found;
    for (auto first = heights.begin(); first != heights.end();) {
        const Frame frame{*this, column.at(*first)};
        const auto next = std::find_if(first + 1, heights.end(), [&](float height) {
            return std::ranges::any_of(objects, [&](const sm64::Object* object) {
                return object->is_solid_for(frame.mario) != object->is_solid_for(column.at(height));
            });
        });
        frame.all_floors(column, found);
        std::ranges::copy_if(found, std::back_inserter(floors), [&](const Floor& floor) {
            return (first == heights.begin() || floor.hit.height <= *first) &&
                   (next == heights.end() || floor.hit.height > *next);
        });
        first = next;
    }
}

SurfaceHit Queries::top(Column column) const {
    if (objects_near(column).empty()) {
        return Frame{*this, column.at(0)}.highest_floor(column);
    }
    std::vector<Floor> floors;
    floors_to_stand_on(column, floors);
    return highest_of(floors);
}

// Going down, the answer changes only where the floor last found passes out of reach, or an intangible one does.
void Frame::all_floors(Column column, std::vector<Floor>& floors) const {
    floors.clear();
    const auto intangible = queries.intangible_floors_near(column);
    for (int y = heights.last; y >= heights.first;) {
        const SurfaceHit hit = find_floor(column.at(sm64::Float::from_integer(y)));
        int next = heights.first - 1;
        if (hit.surface != sm64::no_surface) {
            if (std::ranges::none_of(floors, [&](const Floor& floor) { return floor.hit.surface == hit.surface; })) {
                floors.push_back({hit, y});
            }
            next = std::min(y - 1, just_below_reach(hit.height.value()));
        }
        for (const sm64::SurfaceId id : intangible) {
            if (const int below = just_below_reach(height_on(queries.world().surface(id), column)); below < y) {
                next = std::max(next, below);
            }
        }
        y = next;
    }
}

SurfaceHit Frame::highest_floor(Column column) const {
    if (queries.intangible_floors_near(column).empty()) {
        return find_floor(column.at(sm64::Float::from_integer(heights.last)));
    }
    std::vector<Floor> floors;
    all_floors(column, floors);
    return highest_of(floors);
}

}  // namespace lockstep::scan
