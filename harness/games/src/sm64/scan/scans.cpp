#include "sm64/scan/scans.hpp"

#include <fmt/format.h>

#include "sm64/scan/finders.hpp"

namespace lockstep::scan {
namespace {

using search::Finding;

constexpr std::array pedro_kinds{"gap", "step", "edge", "hover"};
constexpr std::array wall_kinds{"hole", "exposed-ceiling"};

std::string owner_name(const sm64::World& world, sm64::SurfaceId id) {
    const sm64::Object* owner = world.object_of(id);
    return owner == nullptr ? "" : owner->name;
}

std::vector<int> from_above(const sm64::Surface& surface) {
    const auto [a, b, c] = surface.vertices;
    return {a.x, a.z, b.x, b.z, c.x, c.z};
}

Finding finding_of(const sm64::World& world, const PedroSpot& spot) {
    const auto kind = static_cast<std::size_t>(spot.kind);
    return {.kind = kind,
            .name = fmt::format("floor {}, ceiling {}", spot.floor, spot.ceil),
            .cells = {spot.floor, spot.ceil, pedro_kinds.at(kind), spot.column.x, spot.y, spot.column.z,
                      spot.floor_height, spot.ceil_height, spot.from.x, spot.from.z, as_signed(spot.columns),
                      owner_name(world, spot.floor), owner_name(world, spot.ceil)},
            .at = {spot.column.x, spot.column.z},
            .outlines = {{"floor", from_above(world.surface(spot.floor))},
                         {"ceiling", from_above(world.surface(spot.ceil))}},
            .witness = {std::make_shared<PedroSpot>(spot)}};
}

Finding finding_of(const sm64::World& world, const InvisibleWall& wall) {
    const auto kind = static_cast<std::size_t>(wall.kind);
    return {.kind = kind,
            .name = fmt::format("triangle {}", wall.triangle),
            .cells = {wall_kinds.at(kind), wall.triangle, wall.column.x, wall.column.z, wall.ceil_height, wall.from.x,
                      wall.from_y, wall.from.z, as_signed(wall.columns), as_signed(wall.blocking),
                      owner_name(world, wall.triangle)},
            .at = {wall.column.x, wall.column.z},
            .outlines = {{wall.kind == WallKind::hole ? "floor" : "ceiling", from_above(world.surface(wall.triangle))}},
            .witness = {std::make_shared<InvisibleWall>(wall)}};
}

/// Brute force is the oracle, so it does without the index.
template <auto find_rows>
std::vector<Finding> findings_in(const World& world, const search::ScanMethod& how) {
    const auto& given = world.as<sm64::World>();
    const sm64::World terrain = how.brute_force ? sm64::World(given.mesh(), sm64::Lookup::cell_lists) : given;
    const Method method{
        .brute_force = how.brute_force, .threads = how.threads, .progress = how.progress, .poll = how.poll};
    std::vector<Finding> findings;
    for (const auto& row : find_rows(terrain, method)) {
        findings.push_back(finding_of(terrain, row));
    }
    return findings;
}

/// The game's sine table ignores an angle's low four bits.
constexpr std::array<search::PoseProperty, 6> pose_properties{{{"x", {-0x8000, 0x7FFF}, 1},
                                                               {"y", {-0x8000, 0x7FFF}, 1},
                                                               {"z", {-0x8000, 0x7FFF}, 1},
                                                               {"pitch", {-0x8000, 0xFFFF}, 16},
                                                               {"yaw", {-0x8000, 0xFFFF}, 16},
                                                               {"roll", {-0x8000, 0xFFFF}, 16}}};

void set_property(sm64::Pose& pose, std::size_t property, int value) {
    const std::array coordinates{&pose.position.x, &pose.position.y, &pose.position.z};
    const std::array angles{&pose.pitch, &pose.yaw, &pose.roll};
    if (property < coordinates.size()) {
        *coordinates.at(property) = sm64::Float::from_integer(value);
    } else {
        *angles.at(property - coordinates.size()) = sm64::Angle(value);
    }
}

std::vector<std::string> object_names(const World& world) {
    const auto names = names_of(world.as<sm64::World>().mesh().objects);
    return {names.begin(), names.end()};
}

std::vector<std::string> moving_object_names(const World& world) {
    std::vector<std::string> names;
    for (const sm64::Object& object : world.as<sm64::World>().mesh().objects) {
        if (object.path) {
            names.push_back(object.name);
        }
    }
    return names;
}

World posed(World world, std::span<const search::Setting> settings) {
    const auto& terrain = world.as<sm64::World>();
    std::vector<sm64::Object> objects = terrain.scene().objects();
    for (sm64::Object& object : objects) {
        object.path.reset();
    }
    for (const search::Setting& setting : settings) {
        set_property(objects[setting.object].pose, setting.property, static_cast<int>(setting.value));
    }
    world.data = World::of(terrain.with(std::move(objects))).data;
    return world;
}

World level_alone(const World& world) {
    return World::of(world.as<sm64::World>().with({}));
}

World objects_alone(const World& world) {
    return World::of(sm64::World({.objects = world.as<sm64::World>().scene().objects()}, sm64::Lookup::cell_lists));
}

}  // namespace

const search::Scans& mario_scans() {
    static const search::Scan pedro_spots{
        .name = "pedro",
        .noun = "pedro spot",
        .kinds = {pedro_kinds.begin(), pedro_kinds.end()},
        .headings = {"floor", "ceil", "kind", "x", "y", "z", "floor_height", "ceil_height", "from_x", "from_z",
                     "columns"},
        .object_headings = {"floor_object", "ceil_object"},
        .find = findings_in<find_pedro_spots>,
        .routines = {"find_floor", "find_ceil", "find_wall_collisions", "air_quarter_step"},
        .refuter = pedro_refuter,
        .demonstrate = enter_pedro_spot};
    static const search::Scan invisible_walls{
        .name = "invisible-walls",
        .noun = "invisible wall",
        .kinds = {wall_kinds.begin(), wall_kinds.end()},
        .headings = {"kind", "triangle", "x", "z", "ceil_height", "from_x", "from_y", "from_z", "columns", "blocking"},
        .object_headings = {"object"},
        .find = findings_in<find_invisible_walls>,
        .routines = {"find_floor", "find_ceil"},
        .refuter = wall_refuter};
    static const search::Scans scans{.all = {pedro_spots, invisible_walls},
                                     .properties = {pose_properties.begin(), pose_properties.end()},
                                     .objects = object_names,
                                     .moving_objects = moving_object_names,
                                     .posed = posed,
                                     .level_alone = level_alone,
                                     .objects_alone = objects_alone};
    return scans;
}

}  // namespace lockstep::scan
