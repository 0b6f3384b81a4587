#include "loaded_level.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "names.hpp"
#include "objects.hpp"
#include "sm64/machine/memory_map.hpp"
#include "variables.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr Symbol current_area{"gCurrentArea", 0x8032DDCC, 0x8032CE6C};

/// As transform_object_vertices places them.
std::vector<port::Vertex> placed_by_matrix(const GameRam& game, cpu::Address at, const port::Object& solid) {
    constexpr std::uint32_t matrix = 0x21C;
    const auto row = [&](u32 number) { return game.vector(at + matrix + 16 * number); };
    const std::array rows{row(0), row(1), row(2), row(3)};
    const port::Vec3& scale = solid.pose.scale;
    std::vector<port::Vertex> placed;
    for (const port::Vertex vertex : solid.vertices) {
        const auto along = [&](port::Float port::Vec3::*axis) {
            using port::Float;
            return wrap<i16>((Float::from_integer(vertex.x) * (rows[0].*axis * scale.x) +
                              Float::from_integer(vertex.y) * (rows[1].*axis * scale.y) +
                              Float::from_integer(vertex.z) * (rows[2].*axis * scale.z) + rows[3].*axis)
                                 .truncated());
        };
        placed.push_back({along(&port::Vec3::x), along(&port::Vec3::y), along(&port::Vec3::z)});
    }
    return placed;
}

/// A platform that tilts under Mario has a matrix that no pose gives. Its vertices are then stored ready turned.
void follow_own_matrix(const GameRam& game, cpu::Address at, port::Object& solid) {
    const std::vector<port::Vertex> placed = placed_by_matrix(game, at, solid);
    const port::World posed({.objects = {solid}}, port::Lookup::cell_lists);
    const auto is_as_posed = [&](const port::Triangle& triangle, const port::Surface& surface) {
        const auto [a, b, c] = triangle.vertices;
        return surface.vertices == std::array{placed[a], placed[b], placed[c]};
    };
    if (std::ranges::equal(solid.triangles, posed.surfaces(), is_as_posed)) {
        return;
    }
    const port::Vec3 position = solid.pose.position;
    const std::array origin{position.x.truncated(), position.y.truncated(), position.z.truncated()};
    using port::Float;
    solid.pose = {{Float::from_integer(origin[0]), Float::from_integer(origin[1]), Float::from_integer(origin[2])}};
    std::ranges::transform(placed, solid.vertices.begin(), [&](port::Vertex vertex) {
        return port::Vertex{wrap<i16>(i64{vertex.x} - origin[0]), wrap<i16>(i64{vertex.y} - origin[1]),
                            wrap<i16>(i64{vertex.z} - origin[2])};
    });
}

port::Object solid_object_at(const cpu::Memory& ram, const Build& build, cpu::Address at, bool has_own_matrix) {
    const GameRam game(ram, build);
    const GameObjects objects(ram, build);
    const std::string name = behaviour_name(build, objects.behaviour(at));
    std::optional<port::Object> solid = objects.solid(at);
    if (!solid) {
        throw Error(fmt::format("the mesh of {}, at 0x{:08X}, makes no sense", name,
                                game.read<u32>(at + object::collision_words)));
    }
    solid->name = name;
    solid->collision_distance = game.real(at + object::collision_distance);
    if (has_own_matrix) {
        follow_own_matrix(game, at, *solid);
    }
    return *solid;
}

/// An object may have a mesh and not be solid, as a box is whose switch has not been pressed. Only its behaviour knows,
/// so each runs once more in a copy of the game. Throws Error if one does not return.
std::vector<port::Object> objects_seen_to_load(const cpu::Memory& ram, const std::shared_ptr<const Build>& build,
                                               std::span<const cpu::Address> candidates) {
    const cpu::Region whole = ram.regions().front();
    GameConsole copy(build, ram.bytes(whole.at, whole.size));
    const GameRam before(ram, *build);
    const GameRam now(copy.memory(), *build);
    const cpu::Address current = variable_address(*build, "gCurrentObject");
    std::vector<port::Object> objects;
    std::set<cpu::Address> seen;
    copy.watch(build->at({"load_object_collision_model", 0x803839CC, 0x803839CC}), [&](const Arguments&) {
        const auto at = now.read<u32>(current);
        if (now.read<u32>(at + object::collision_words) != 0 && seen.insert(at).second) {
            const bool had_mesh = before.read<u32>(at + object::collision_words) != 0;
            objects.push_back(solid_object_at(had_mesh ? ram : copy.memory(), *build, at,
                                              now.read<u32>(at + object::throw_matrix) != 0));
        }
    });
    copy.call(build->at({"clear_dynamic_surfaces", 0x803835A4, 0x803835A4}));
    for (const cpu::Address at : candidates) {
        copy.memory().write(current, at);
        copy.call(build->at({"cur_obj_update", 0x80385C00, 0x80385C00}));
    }
    return objects;
}

/// Whether it is the same whatever Mario does. An enemy or a coin that stood for ever would not be the game's.
bool is_fixture(const port::Actor& actor) {
    using enum port::Interaction;
    const auto kinds =
        port::Bits<port::Interaction>::of(pole, whirlpool, igloo_barrier, door, warp_door, warp, bbh_entrance);
    return actor.interaction == text ? actor.subtypes.has(port::Subtype::sign) : kinds.has(actor.interaction);
}

/// The fixtures, and what he holds or uses.
void add_lasting_actors(const cpu::Memory& ram, const Build& build, port::Environment& around) {
    const GameObjects objects(ram, build);
    for (const cpu::Address at : objects.touchable()) {
        if (port::Actor actor = objects.actor(at); actor.tangible && is_fixture(actor)) {
            actor.spent = false;
            if (actor.interaction == port::Interaction::pole && actor.breed != port::Breed::giant_pole) {
                around.pushes.push_back(push_of_pole(actor));
            }
            around.actors.push_back(std::move(actor));
        }
    }
    objects.add_his_own(around.actors);
}

void number_namesakes(std::vector<port::Object>& objects) {
    std::map<std::string, int> totals;
    for (const port::Object& solid : objects) {
        ++totals[solid.name];
    }
    std::map<std::string, int> so_far;
    for (port::Object& solid : objects) {
        if (totals[solid.name] > 1) {
            solid.name += fmt::format("_{}", ++so_far[solid.name]);
        }
    }
}

std::vector<port::Object> solid_objects(const cpu::Memory& ram, const std::shared_ptr<const Build>& build,
                                        std::vector<std::string>& warnings) {
    const GameRam game(ram, *build);
    const std::vector<cpu::Address> candidates = GameObjects(ram, *build).maybe_solid();
    std::vector<port::Object> objects;
    try {
        objects = candidates.empty() ? objects : objects_seen_to_load(ram, build, candidates);
    } catch (const Error& error) {
        for (const cpu::Address at : candidates) {
            if (game.read<u32>(at + object::collision_words) != 0) {
                objects.push_back(solid_object_at(ram, *build, at, false));
            }
        }
        warnings.push_back(fmt::format(
            "every object with a mesh is taken to be solid, since their code cannot be run: {}", error.what()));
    }
    number_namesakes(objects);
    return objects;
}

}  // namespace

bool is_in_level(const cpu::Memory& ram, const Build& build) {
    constexpr std::uint32_t holds_mario = 1;
    const GameRam game(ram, build);
    return game.has_level() && (game.read<u8>(game.read<u32>(build.at(current_area)) + holds_mario) & 1U) != 0;
}

MeshImport world_in(const cpu::Memory& ram, const std::shared_ptr<const Build>& build) try {
    port::Mesh mesh = GameRam(ram, *build).level();
    MeshImport made;
    mesh.objects = solid_objects(ram, build, made.warnings);
    add_lasting_actors(ram, *build, mesh.environment);
    made.world = World::of(port::World(std::move(mesh)));
    made.world.level = loaded_level_name(ram, *build);
    return made;
} catch (const std::invalid_argument& refusal) {
    throw Error(refusal.what());
} catch (const port::Halt& halt) {
    throw Error(fmt::format("an object's pose makes no sense: {}", halt.what()));
}

std::vector<NamedValue> place_of_mario(const cpu::Memory& ram, const Build& build) {
    constexpr std::uint32_t face_yaw = 0x2E;
    const GameRam game(ram, build);
    std::vector<NamedValue> place;
    std::uint32_t offset = mario_state::pos;
    for (const char* axis : {"x", "y", "z"}) {
        place.push_back({axis, from_float(std::bit_cast<float>(game.of_mario<u32>(offset)))});
        if (!std::isfinite(to_float(place.back().value))) {
            throw Error(fmt::format("Mario's {} is not a finite number", axis));
        }
        offset += 4;
    }
    place.push_back({"face_yaw", game.of_mario<i16>(face_yaw)});
    return place;
}

std::string loaded_level_name(const cpu::Memory& ram, const Build& build) {
    const GameRam game(ram, build);
    const auto level = game.read<i16>(build.at({"gCurrLevelNum", 0x8032DDF8, 0x8032CE98}));
    const auto area = game.read<i8>(game.read<u32>(build.at(current_area)));
    return is_in_level(ram, build) && level > 0 ? level_name(level, area) : "";
}

std::string circumstances(const cpu::Memory& ram, const Build& build) {
    constexpr std::array settings{"slow", "fast", "random", "stopped"};
    const GameRam game(ram, build);
    std::string words = fmt::format("act {}", game.read<i16>(build.at(current_act)));
    if (const auto setting = game.read<u16>(build.at(clock_setting));
        loaded_level_name(ram, build).starts_with("ttc") && setting < settings.size()) {
        words += fmt::format(", with the clock {}", settings[setting]);
    }
    return words;
}

}  // namespace lockstep::games::sm64
