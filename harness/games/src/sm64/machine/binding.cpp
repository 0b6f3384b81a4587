#include <algorithm>

#include <fmt/format.h>

#include "memory_map.hpp"
#include "model/error.hpp"
#include "plain_fields.hpp"
#include "program.hpp"
#include "sm64/game.hpp"
#include "terrain_layout.hpp"

namespace lockstep::games::sm64 {
namespace {

void place_members(Placement& placement, cpu::Address structure, std::span<const PlainField> members) {
    for (const auto& [name, offset] : members) {
        placement.locations.emplace(name, Location::memory(structure + offset));
    }
}

void place_vector(Placement& placement, const std::string& prefix, cpu::Address at) {
    for (const char axis : {'x', 'y', 'z'}) {
        placement.locations.emplace(prefix + axis, Location::memory(at));
        at += 4;
    }
}

const TerrainLayout& layout_of(const Console& console) {
    return std::any_cast<const TerrainLayout&>(console.kept);
}

Codec surface_pointer(std::string field, cpu::Address at) {
    return {{std::move(field)},
            [at](Console& console, std::span<const Value> values) {
                console.memory().write(at, layout_of(console).pointer_to(values[0]));
            },
            [at](Console& console, std::span<Value> values) {
                values[0] = layout_of(console).triangle_at(console.memory().read<u32>(at));
            }};
}

Codec remembered_walls(cpu::Address query) {
    return {{"walls"},
            [query](Console& console, std::span<const Value> walls) {
                const auto count = std::ranges::count_if(walls, [](Value wall) { return wall >= 0; });
                console.memory().write(query + wall_query::remembered, wrap<i16>(count));
                for (u32 i = 0; i < walls.size(); ++i) {
                    console.memory().write(query + wall_query::walls + 4 * i, layout_of(console).pointer_to(walls[i]));
                }
            },
            [query](Console& console, std::span<Value> walls) {
                const i64 count = console.memory().read<i16>(query + wall_query::remembered);
                for (u32 i = 0; i < walls.size(); ++i) {
                    const auto pointer = console.memory().read<u32>(query + wall_query::walls + 4 * i);
                    walls[i] = layout_of(console).triangle_at(i < count ? pointer : 0);
                }
            }};
}

Placement place_fields(cpu::Address mario) {
    Placement placement;
    place_members(placement, mario, fields_in_mario);
    place_members(placement, workspace::object, fields_in_object);
    placement.locations.emplace("stick_tilted", Location::bit_of(mario + mario_state::input + 1, 0));
    placement.locations.emplace("a_held", Location::bit_of(mario + mario_state::input + 1, 7));

    const cpu::Address flags = mario + mario_state::flags;
    placement.codecs = {
        surface_pointer("floor", mario + mario_state::floor),
        surface_pointer("ceil", mario + mario_state::ceil),
        surface_pointer("wall", mario + mario_state::wall),
        {{"flags"},
         [flags](Console& console, std::span<const Value> values) {
             console.memory().write(flags, wrap<u32>(values[0]));
         },
         [flags](Console& console, std::span<Value> values) {
             values[0] = console.memory().read<u32>(flags) & modelled_flags;
         }},
    };
    return placement;
}

std::vector<std::string> caller_saved_registers() {
    std::vector<std::string> names{"at", "v0", "v1", "a0", "a1", "a2", "a3", "ra", "hi", "lo"};
    for (int i = 0; i < 10; ++i) {
        names.push_back(fmt::format("t{}", i));
    }
    for (int i = 0; i < 20; ++i) {
        names.push_back(fmt::format("f{}", i));
    }
    return names;
}

RoutineBinding height_query(const std::string& kind) {
    return {.registers = {{"a3", workspace::arguments}},
            .fields = {{{"x", Location::in_register("f12")},
                        {"y", Location::in_register("f14")},
                        {"z", Location::in_register("a2")},
                        {kind + "_height", Location::in_register("f0")}},
                       {surface_pointer(kind, workspace::arguments)}}};
}

RoutineBinding walls_query() {
    constexpr cpu::Address query = workspace::arguments;
    RoutineBinding routine{.registers = {{"a0", query}},
                           .fields = {{{"offset_y", Location::memory(query + wall_query::offset_y)},
                                       {"radius", Location::memory(query + wall_query::radius)},
                                       {"wall_count", Location::in_register("v0")}},
                                      {remembered_walls(query)}}};
    place_vector(routine.fields, "", query);
    return routine;
}

/// Only the second area of Dire, Dire Docks has wide ones. Narrow ones are in that level or in that area, by their
/// count.
Codec whirlpools_in_area(const Symbols& symbols) {
    const auto store = [level = symbols.at("gCurrLevelNum"), area = symbols.at("gCurrAreaIndex")](
                           Console& console, std::span<const Value> values) {
        constexpr cpu::Address pointers = workspace::area + area_state::whirlpools;
        constexpr int docks = 23;
        const Value count = values[0];
        const bool are_wide = values[1] != 0;
        cpu::Memory& memory = console.memory();
        memory.write(pointers, count > 0 ? workspace::arguments : 0);
        memory.write(pointers + 4, count > 1 ? workspace::arguments + 8 : 0);
        memory.write(level, wrap<i16>(are_wide || count == 1 ? docks : 1));
        memory.write(area, wrap<i16>(are_wide || count != 1 ? 2 : 1));
    };
    return {{"whirlpool_count", "wide_whirlpools"}, store, {}};
}

RoutineBinding displacement(const Symbols& symbols) {
    constexpr cpu::Address platform = workspace::solid_object;
    RoutineBinding routine{.registers = {{"a0", 1}, {"a1", platform}}};
    place_vector(routine.fields, "platform_", platform + object::pos);
    auto& locations = routine.fields.locations;
    locations.emplace("platform_vel_x", Location::memory(platform + object::vel));
    locations.emplace("platform_vel_z", Location::memory(platform + object::vel + 8));
    cpu::Address low_half = platform + 2;  // The other half of each word is noise.
    for (const std::string angle : {"platform_pitch", "platform_yaw", "platform_roll"}) {
        locations.emplace(angle, Location::memory(low_half + object::face_angles));
        locations.emplace(angle + "_vel", Location::memory(low_half + object::angle_vels));
        low_half += 4;
    }
    if (const auto never_read = symbols.find("D_8032FEC0")) {
        routine.scratch.push_back({*never_read, 2});
    }
    return routine;
}

void bind_routines(Binding& binding, const Symbols& symbols) {
    const cpu::Address mario = symbols.at("gMarioStates");
    const RoutineBinding on_mario{.registers = {{"a0", mario}}};
    const auto with_gravity = [&](RoutineBinding routine) {
        constexpr cpu::Address wings_flutter = workspace::body + 7;
        routine.scratch.push_back({wings_flutter, 1});
        return routine;
    };
    // The original counts its queries for a debug display.
    const auto with_counters = [&](RoutineBinding routine) {
        for (const auto& [name, size] : {std::pair{"gNumCalls", 6U}, std::pair{"gNumFindFloorMisses", 4U}}) {
            if (const auto at = symbols.find(name)) {
                routine.scratch.push_back({*at, size});
            }
        }
        return routine;
    };
    const auto step = [&](std::string grabs_register) {
        RoutineBinding routine = with_counters(on_mario);
        routine.fields.locations = {{"grabs", Location::in_register(std::move(grabs_register))},
                                    {"step_result", Location::in_register("v0")}};
        routine.scratch.push_back({mario + mario_state::flags, 1});  // "Hit a wall", which chooses a sound.
        return routine;
    };
    RoutineBinding quarter_step = step("a2");
    quarter_step.registers["a1"] = workspace::arguments;
    place_vector(quarter_step.fields, "intended_", workspace::arguments);
    RoutineBinding whole_step = with_gravity(step("a1"));
    whole_step.scratch.push_back({mario + mario_state::terrain_sound, 4});
    whole_step.scratch.push_back({workspace::object + object::drawn_angles, 6});

    const auto add = [&](std::string name, std::string_view symbol, RoutineBinding routine) {
        if (const auto entry = symbols.find(symbol)) {
            routine.entry = *entry;
            routine.registers["sp"] = workspace::stack_top;
            if (const auto small_data = symbols.find("_gp")) {
                routine.registers["gp"] = *small_data;
            }
            routine.stack = 1024;
            routine.clobbers = caller_saved_registers();
            binding.routines.emplace(std::move(name), std::move(routine));
        }
    };
    add("apply_gravity", "apply_gravity", with_gravity(on_mario));
    add("apply_vertical_wind", "apply_vertical_wind", on_mario);
    add("update_air_without_turn", "update_air_without_turn", on_mario);
    add("find_floor", "find_floor", with_counters(height_query("floor")));
    add("find_ceil", "find_ceil", with_counters(height_query("ceil")));
    add("find_wall_collisions", "find_wall_collisions", with_counters(walls_query()));
    add("air_quarter_step", "perform_air_quarter_step", quarter_step);
    add("air_step", "perform_air_step", whole_step);
    if (symbols.find("gCurrentArea") && symbols.find("gCurrLevelNum") && symbols.find("gCurrAreaIndex")) {
        RoutineBinding swim = with_counters(on_mario);
        swim.fields = {
            {{"whirlpools", Location::memory(workspace::arguments)}, {"water_result", Location::in_register("v0")}},
            {whirlpools_in_area(symbols)}};
        swim.set.push_back({symbols.at("gCurrentArea"), Type::u32, workspace::area});
        swim.scratch.push_back({workspace::object + object::drawn_angles, 6});
        add("water_step", "perform_water_step", swim);
    }
    add("platform_displacement", "apply_platform_displacement", displacement(symbols));
}

/// Leaves noise in the parts of `hole` that are no field.
std::vector<Extent> all_but(const std::vector<Extent>& extents, Extent hole) {
    std::vector<Extent> rest;
    for (const Extent& extent : extents) {
        if (extent.contains(hole.at)) {
            const cpu::Address after = hole.at + hole.size;
            rest.push_back({extent.at, hole.at - extent.at});
            rest.push_back({after, extent.at + extent.size - after});
        } else {
            rest.push_back(extent);
        }
    }
    std::erase_if(rest, [](const Extent& extent) { return extent.size == 0; });
    return rest;
}

/// The emulator reads ten times as fast when every page is either whole or absent.
void fill_out_pages(std::vector<cpu::Region>& regions) {
    constexpr cpu::Address page = 0x1000;
    std::ranges::sort(regions, {}, &cpu::Region::at);
    std::vector<cpu::Region> gaps;
    cpu::Address end = 0;
    for (const cpu::Region& region : regions) {
        const cpu::Address padded_end = std::min((end + page - 1) / page * page, region.at);
        const cpu::Address padded_start = std::max(region.at / page * page, padded_end);
        gaps.push_back({end, padded_end - end, false});
        gaps.push_back({padded_start, region.at - padded_start, false});
        end = region.at + region.size;
    }
    gaps.push_back({end, (page - end % page) % page, false});
    std::ranges::copy_if(gaps, std::back_inserter(regions), &cpu::Region::size);
}

void lay_world(Console& console, const Symbols& symbols) {
    cpu::Memory& memory = console.memory();
    const cpu::Address mario = symbols.at("gMarioStates");
    memory.write(symbols.at("gMarioState"), mario);
    memory.write(symbols.at("gMarioObject"), workspace::object);
    memory.write(symbols.at("gCurrentObject"), workspace::object);
    memory.write(mario + mario_state::object, workspace::object);
    memory.write(mario + mario_state::area, workspace::area);
    memory.write(mario + mario_state::body, workspace::body);
    if (const auto small_data = symbols.find("_gp")) {
        console.machine.architecture().find_register("gp").value().set(console.machine.registers(), *small_data);
    }
    if (console.world.data) {
        constexpr cpu::Address terrain_type = workspace::area + area_state::terrain_type;
        memory.write(terrain_type, static_cast<u16>(console.world.as<port::World>().mesh().terrain));
        console.kept = TerrainLayout(console, symbols);
    }
}

/// Only a program with frames can be made to round as the Wii does.
World in_release(const World& world, port::Release release, bool has_frames) {
    const port::Variant given = world.as<port::World>().variant();
    const port::Variant wanted{release, has_frames ? given.rounding : port::Rounding::nearest};
    if (given == wanted) {
        return world;
    }
    port::Mesh mesh = world.as<port::World>().mesh();
    mesh.variant = wanted;
    return World::of(port::World(std::move(mesh)));
}

}  // namespace

Binding bind(Program program) {
    const Extent mario{program.symbols.at("gMarioStates"), mario_state::size};
    if (!program.holds(mario)) {
        throw Error("gMarioStates is not in the memory that the file loads");
    }
    Binding binding{.cpu = cpu::Kind::vr4300,
                    .regions = program.regions,
                    .contents = std::move(program.contents),
                    .zeroed = all_but(program.zeroed, mario),
                    .fields = place_fields(mario.at),
                    .labels = std::move(program.labels),
                    .recompiled = program.recompiled};
    binding.regions.push_back({workspace::writable.at, workspace::writable.size, true});
    binding.regions.push_back({workspace::pools.at, workspace::pools.size, true});
    binding.zeroed.push_back(workspace::structures);
    binding.lay_world = [symbols = std::make_shared<const Symbols>(program.symbols)](Console& console) {
        lay_world(console, *symbols);
    };
    binding.playable = [release = program.release, has_frames = !program.animations.empty()](const World& world) {
        return in_release(world, release, has_frames);
    };
    bind_routines(binding, program.symbols);
    if (!program.animations.empty()) {
        bind_frames(binding, program);
    }
    fill_out_pages(binding.regions);
    return binding;
}

}  // namespace lockstep::games::sm64
