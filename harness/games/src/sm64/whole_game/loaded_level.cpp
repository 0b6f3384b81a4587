#include "loaded_level.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "names.hpp"
#include "ram.hpp"
#include "sm64/machine/memory_map.hpp"
#include "sm64/machine/terrain_layout.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr Symbol current_area{"gCurrentArea", 0x8032DDCC, 0x8032CE6C};

/// Offsets in an Object, beside those that the binding uses.
namespace listed_object {
constexpr std::uint32_t next = 0x60;
constexpr std::uint32_t list_head_size = 0x68;
constexpr std::uint32_t active = 0x74;
constexpr std::uint32_t behaviour = 0x20C;
}  // namespace listed_object

port::Float float_at(const GameRam& game, cpu::Address at) {
    return to_float(game.read(at, Type::f32));
}

port::Vec3 vector_at(const GameRam& game, cpu::Address at) {
    return {float_at(game, at), float_at(game, at + 4), float_at(game, at + 8)};
}

/// Those that have a mesh, or are of the list whose members are meant to get one.
std::vector<cpu::Address> objects_that_may_be_solid(const GameRam& game, const Build& build) {
    constexpr u32 surface_list = 9;
    constexpr std::array<u32, 10> lists_in_order{11, surface_list, 10, 0, 5, 4, 2, 6, 8, 12};
    constexpr std::size_t most_listed = 2000;
    const cpu::Address heads = build.at({"gObjectListArray", 0x8033CBE0, 0x8033B870});
    std::vector<cpu::Address> objects;
    std::size_t listed = 0;
    for (const u32 list : lists_in_order) {
        const cpu::Address head = heads + list * listed_object::list_head_size;
        for (auto at = game.read<u32>(head + listed_object::next); at != head && at != 0;
             at = game.read<u32>(at + listed_object::next)) {
            if (++listed > most_listed) {
                throw Error("the game's lists of objects make no sense: one of them never ends");
            }
            if (game.read<u16>(at + listed_object::active) != 0 &&
                (list == surface_list || game.read<u32>(at + object::collision_words) != 0)) {
                objects.push_back(at);
            }
        }
    }
    return objects;
}

void read_object_mesh(const GameRam& game, cpu::Address at, port::Object& solid) {
    constexpr i16 vertex_list_word = 0x40;
    constexpr i16 end_word = 0x41;
    constexpr std::size_t most_words = 0x8000;
    const cpu::Address start = at;
    const auto require = [&](bool holds) {
        if (!holds) {
            throw Error(fmt::format("the mesh of {}, at 0x{:08X}, makes no sense", solid.name, start));
        }
    };
    const auto next = [&] {
        require(at - start < 2 * most_words);
        return game.read<i16>(std::exchange(at, at + 2));
    };
    require(next() == vertex_list_word);
    for (int left = next(); left > 0; --left) {
        solid.vertices.push_back({next(), next(), next()});
    }
    for (i16 type = next(); type != end_word; type = next()) {
        for (int left = next(); left > 0; --left) {
            port::Triangle triangle{.type = port::SurfaceType{type}};
            for (u32& vertex : triangle.vertices) {
                vertex = wrap<u16>(next());
                require(vertex < solid.vertices.size());
            }
            triangle.force = carries_force(triangle.type) ? next() : i16{0};
            solid.triangles.push_back(triangle);
        }
    }
}

/// As transform_object_vertices places them.
std::vector<port::Vertex> placed_by_matrix(const GameRam& game, cpu::Address at, const port::Object& solid) {
    constexpr std::uint32_t matrix = 0x21C;
    const auto row = [&](u32 number) { return vector_at(game, at + matrix + 16 * number); };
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

port::Object solid_object_at(const GameRam& game, const Build& build, cpu::Address at, bool has_own_matrix) {
    constexpr u32 behaviour_segment = 0x13;
    const auto segment = game.read<u32>(build.at({"sSegmentTable", 0x8033B400, 0x8033A090}) + 4 * behaviour_segment);
    const u32 offset = (game.read<u32>(at + listed_object::behaviour) - segment) & 0xFFFFFFU;
    const auto angle = [&](u32 number) { return port::Angle(game.read<i32>(at + object::face_angles + 4 * number)); };
    port::Object solid{
        .name = behaviour_name(build, behaviour_segment << 24U | offset),
        .pose = {vector_at(game, at + object::pos), angle(0), angle(1), angle(2), vector_at(game, at + object::scale)},
        .collision_distance = float_at(game, at + object::collision_distance)};
    read_object_mesh(game, game.read<u32>(at + object::collision_words), solid);
    if (has_own_matrix) {
        follow_own_matrix(game, at, solid);
    }
    return solid;
}

/// An object may have a mesh and not be solid, as a box is whose switch has not been pressed. Only its behaviour knows,
/// so each runs once more in a copy of the game. Throws Error if one does not return.
std::vector<port::Object> objects_seen_to_load(const cpu::Memory& ram, const std::shared_ptr<const Build>& build,
                                               std::span<const cpu::Address> candidates) {
    const cpu::Region whole = ram.regions().front();
    GameConsole copy(build, ram.bytes(whole.at, whole.size));
    const GameRam before(ram, *build);
    const GameRam now(copy.memory(), *build);
    const cpu::Address current = build->at({"gCurrentObject", 0x80361160, 0x8035FDF0});
    std::vector<port::Object> objects;
    std::set<cpu::Address> seen;
    copy.watch(build->at({"load_object_collision_model", 0x803839CC, 0x803839CC}), [&](const Arguments&) {
        const auto at = now.read<u32>(current);
        if (now.read<u32>(at + object::collision_words) != 0 && seen.insert(at).second) {
            const bool had_mesh = before.read<u32>(at + object::collision_words) != 0;
            objects.push_back(
                solid_object_at(had_mesh ? before : now, *build, at, now.read<u32>(at + object::throw_matrix) != 0));
        }
    });
    copy.call(build->at({"clear_dynamic_surfaces", 0x803835A4, 0x803835A4}));
    for (const cpu::Address at : candidates) {
        copy.memory().write(current, at);
        copy.call(build->at({"cur_obj_update", 0x80385C00, 0x80385C00}));
    }
    return objects;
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
    const std::vector<cpu::Address> candidates = objects_that_may_be_solid(game, *build);
    std::vector<port::Object> objects;
    try {
        objects = candidates.empty() ? objects : objects_seen_to_load(ram, build, candidates);
    } catch (const Error& error) {
        for (const cpu::Address at : candidates) {
            if (game.read<u32>(at + object::collision_words) != 0) {
                objects.push_back(solid_object_at(game, *build, at, false));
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
