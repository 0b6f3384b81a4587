#include <algorithm>

#include <fmt/ranges.h>

#include "sm64/game.hpp"

namespace lockstep::games::sm64 {

std::vector<const port::Object*> objects_beyond_reach(const port::World& world) {
    std::vector<const port::Object*> objects;
    for (std::size_t i = world.mesh().triangles.size(); i < world.surfaces().size(); ++i) {
        const port::Object* object = world.object_of(static_cast<port::SurfaceId>(i));
        const auto is_within = [object](port::Vertex corner) {
            using port::Float;
            return object->is_solid_for(
                {Float::from_integer(corner.x), Float::from_integer(corner.y), Float::from_integer(corner.z)});
        };
        if ((objects.empty() || objects.back() != object) &&
            !std::ranges::all_of(world.surfaces()[i].vertices, is_within)) {
            objects.push_back(object);
        }
    }
    return objects;
}

std::vector<std::string> reach_warnings(const World& world) {
    std::vector<std::string_view> names;
    for (const port::Object* object : objects_beyond_reach(world.as<port::World>())) {
        if (object->collision_distance == port::default_collision_distance) {
            names.push_back(object->name);
        }
    }
    if (names.empty()) {
        return {};
    }
    return {
        fmt::format("these objects extend beyond the default collision_distance of {}, and are not solid for Mario "
                    "on their far parts: {}",
                    port::default_collision_distance, fmt::join(names, ", "))};
}

}  // namespace lockstep::games::sm64
