#include <algorithm>
#include <bit>

#include "sm64/game.hpp"
#include "world_array.hpp"

namespace lockstep::games::sm64 {

namespace {

std::int32_t bits_of(port::Float number) {
    return std::bit_cast<std::int32_t>(number.value());
}

template <std::size_t... Sizes>
auto joined_row(const std::array<std::int32_t, Sizes>&... parts) {
    std::array<std::int32_t, (Sizes + ...)> row{};
    auto next = row.begin();
    ((next = std::ranges::copy(parts, next).out), ...);
    return row;
}

auto vertex_row(const port::Vertex& vertex) {
    return row_of(vertex.x, vertex.y, vertex.z);
}

auto vector_row(const port::Vec3& vector) {
    return row_of(bits_of(vector.x), bits_of(vector.y), bits_of(vector.z));
}

auto angles_row(const auto& turned) {
    return row_of(turned.pitch.units, turned.yaw.units, turned.roll.units);
}

auto hitbox_row(const port::Hitbox& box) {
    return row_of(bits_of(box.radius), bits_of(box.height), bits_of(box.down_offset), bits_of(box.hurt_radius),
                  bits_of(box.hurt_height));
}

std::vector<WorldArray> object_arrays(const port::Scene& scene, std::size_t first_surface) {
    std::vector<std::array<std::int32_t, 2>> places;
    std::vector<port::ObjectId> ids;
    std::vector<std::array<std::int32_t, 9>> models;
    for (const port::Object& object : scene.objects()) {
        places.push_back(row_of(first_surface + models.size(), object.triangles.size()));
        ids.push_back(object.id != port::no_object ? object.id : wrap<port::ObjectId>(ids.size()));
        for (const port::Triangle& triangle : object.triangles) {
            const auto corner = [&](std::size_t i) { return vertex_row(object.vertices[triangle.vertices[i]]); };
            models.push_back(joined_row(corner(0), corner(1), corner(2)));
        }
    }
    const auto reach_row = [](const port::Object& object) {
        return joined_row(vector_row(object.pose.position), row_of(bits_of(object.collision_distance)));
    };
    const auto pose_row = [](const port::Object& object) {
        return joined_row(vector_row(object.pose.position), angles_row(object.pose), vector_row(object.pose.scale));
    };
    const auto surface_row = [](const port::Surface& surface) {
        const auto& [a, b, c] = surface.vertices;
        return joined_row(vertex_row(a), vertex_row(b), vertex_row(c), row_of(surface.type, surface.force));
    };
    return {world_array("objects", places),
            world_array("object_ids", ids),
            world_array("object_reach", scene.objects(), reach_row),
            world_array("object_poses", scene.objects(), pose_row),
            world_array("object_triangles", scene.surfaces(), surface_row),
            world_array("object_models", models)};
}

std::vector<WorldArray> environment_arrays(const port::Environment& around) {
    const auto actor_row = [](const port::Actor& one) {
        return joined_row(row_of(one.id, one.interaction, one.subtypes.word, one.breed), vector_row(one.position),
                          row_of(one.pitch.units, one.yaw.units, bits_of(one.forward_vel), one.tangible, one.spent,
                                 one.value, one.lock, one.ready, one.released_at));
    };
    const auto own_row = [](const port::Actor& actor) { return hitbox_row(actor.hitbox); };
    const auto contact_row = [](const port::Actor& actor) {
        const port::PlacedHitbox placed = actor.at_contact.value_or(port::PlacedHitbox{actor.position, actor.hitbox});
        return joined_row(vector_row(placed.position), hitbox_row(placed.hitbox));
    };
    const auto platform_row = [](const port::Platform& one) {
        return joined_row(row_of(one.id), vector_row(one.pose.position), angles_row(one.pose),
                          vector_row(one.motion.velocity), angles_row(one.motion));
    };
    const auto push_row = [](const port::Push& push) {
        return joined_row(vector_row(push.position), row_of(bits_of(push.radius), bits_of(push.reach), push.when));
    };
    const auto whirlpool_row = [](const port::Whirlpool& one) {
        return joined_row(vertex_row(one.position), row_of(one.strength));
    };
    const auto warp_row = [](const port::InstantWarp& warp) {
        return joined_row(row_of(warp.floor), vertex_row(warp.displacement), row_of(warp.leaves_area));
    };
    return {world_array("actors", around.actors, actor_row),
            world_array("hitboxes", around.actors, own_row),
            world_array("contact_hitboxes", around.actors, contact_row),
            world_array("platforms", around.platforms, platform_row),
            world_array("pushes", around.pushes, push_row),
            world_array("whirlpools", around.whirlpools, whirlpool_row),
            world_array("instant_warps", around.instant_warps, warp_row),
            world_array("paintings", around.paintings, [](port::SurfaceType type) { return row_of(type)[0]; }),
            world_array("environment", row_of(around.wide_whirlpools, around.signals.word, around.look.first_person,
                                              around.look.head_pitch.units, around.look.head_yaw.units,
                                              around.progress.stars, around.progress.special_triple_jump))};
}

}  // namespace

std::vector<WorldArray> scene_arrays(const World& world, const Scene& scene) {
    const auto& level = world.as<port::World>();
    const port::WorldView view(level, scene_or_own(scene, level));
    const auto box_row = [](const auto& box) { return row_of(box.id, box.x1, box.z1, box.x2, box.z2, box.y); };
    std::vector<WorldArray> arrays = object_arrays(scene_or_own(scene, level), level.mesh().triangles.size());
    arrays.push_back(world_array("water_boxes", view.water_boxes(), box_row));
    std::ranges::move(environment_arrays(view.environment()), std::back_inserter(arrays));
    return arrays;
}

std::vector<WorldArray> world_arrays(const World& world) {
    const auto& terrain = world.as<port::World>();
    const auto& mesh = terrain.mesh();

    // Objects come after the level, already in place, so that a surface is always a row of `triangles`.
    auto vertices = mesh.vertices;
    auto triangles = mesh.triangles;
    for (const auto& surface : terrain.surfaces().subspan(triangles.size())) {
        const auto first = static_cast<u32>(vertices.size());
        const bool solid = terrain.is_solid(static_cast<port::SurfaceId>(triangles.size()));
        for (const auto& corner : surface.vertices) {
            vertices.push_back(solid ? corner : surface.vertices[0]);
        }
        triangles.push_back({{first, first + 1, first + 2}, surface.type, surface.force, surface.dynamic});
    }
    const auto triangle_row = [](const auto& triangle) {
        const auto& [first, second, third] = triangle.vertices;
        return row_of(first, second, third, triangle.type, triangle.force, triangle.dynamic);
    };
    std::vector<WorldArray> arrays{world_array("terrain", row_of(mesh.terrain)),
                                   world_array("variant", row_of(mesh.variant.release, mesh.variant.rounding)),
                                   world_array("vertices", vertices, vertex_row),
                                   world_array("triangles", triangles, triangle_row)};
    std::ranges::move(scene_arrays(world, {}), std::back_inserter(arrays));
    return arrays;
}

}  // namespace lockstep::games::sm64
