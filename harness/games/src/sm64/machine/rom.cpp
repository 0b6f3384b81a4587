#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

#include "machine_code.hpp"
#include "program.hpp"
#include "sm64/whole_game/levels.hpp"
#include "sm64/whole_game/whole_game.hpp"
#include "stubs/image.hpp"

namespace lockstep::games::sm64 {
namespace {

/// Away from the middle of the grid, so that a grid of another size shows. Only the ramp carries a force.
port::World small_room() {
    return port::World({
        .vertices = {{3000, 0, -5000},
                     {3000, 900, -5000},
                     {3000, 0, -4000},
                     {3000, 100, -5000},
                     {3000, 100, -4000},
                     {4000, 200, -5000},
                     {3000, 800, -5000},
                     {4000, 800, -5000},
                     {3000, 800, -4000}},
        .triangles = {{{0, 1, 2}}, {{3, 4, 5}, port::SurfaceType::horizontal_wind, 0x0140}, {{6, 7, 8}}},
    });
}

/// Passes over a routine that the build lacks.
void query_small_room(const Rom& rom) {
    enum Triangle : Value { wall, ramp, ceiling };
    const World world = World::of(small_room());
    const auto require = [&](const char* routine, std::initializer_list<NamedValue> given, const char* otherwise,
                             bool (*holds)(const TrialCall&)) {
        if (rom.binding->routines.contains(routine) && !holds(TrialCall(rom, "sm64", routine, world, given))) {
            throw Error(otherwise);
        }
    };
    const NamedValue x{"x", from_float(3200)};
    const NamedValue y{"y", from_float(300)};
    const NamedValue z{"z", from_float(-4800)};
    require("find_floor", {x, y, z}, "find_floor does not find a triangle that was just loaded",
            [](const TrialCall& after) {
                return after["floor"] == ramp && std::abs(to_float(after["floor_height"]) - 120) < 1;
            });
    require("find_ceil", {x, y, z}, "find_ceil does not find a triangle that was just loaded",
            [](const TrialCall& after) {
                return after["ceil"] == ceiling && std::abs(to_float(after["ceil_height"]) - 800) < 1;
            });
    require("find_wall_collisions", {{"x", from_float(3030)}, y, z, {"radius", from_float(50)}},
            "find_wall_collisions does not report a wall as the original does",
            [](const TrialCall& after) { return after["wall_count"] == 1 && after["walls"] == wall; });
    // A fall in the open must move him, find the floor and draw him, all at the original's offsets.
    require("air_step", {x, {"y", from_float(400)}, z, {"vel_x", from_float(8)}, {"vel_y", from_float(-8)}},
            "Mario's state is not laid out as the original's", [](const TrialCall& after) {
                return to_float(after["x"]) > 3200 && after["floor"] == ramp && after["gfx_x"] == after["x"];
            });
}

/// Loads a small world and queries it. Throws Error, saying what was amiss, unless the build keeps the original's
/// terrain format and structures. Other constants than the original's pass.
void self_test(const Rom& rom) {
    const auto refuse = [](const std::exception& cause) {
        return Error(fmt::format("this build of Super Mario 64 fails the self-test of loading and querying a world: {}",
                                 cause.what()));
    };
    try {
        query_small_room(rom);
    } catch (const Error& error) {
        throw refuse(error);
    } catch (const std::logic_error& outside_memory) {
        throw refuse(outside_memory);
    }
}

/// A build that does not start may still have routines to run.
void add_whole_game(Rom& rom, Build whole) {
    const auto build = std::make_shared<const Build>(std::move(whole));
    try {
        const GameConsole trial(build);
    } catch (const Error& error) {
        rom.warnings.push_back(fmt::format("it cannot be played whole: {}", error.what()));
        return;
    }
    add_levels(rom, build);
    rom.whole = whole_program(build);
}

}  // namespace

Program stub_program() {
    const stubs::Image& image = stubs::sm64();
    Program program{.symbols = us_globals()};
    program.add_code(image.origin, image.bytes);
    for (const Extent globals : {Extent{0x8032D000, 0x1000}, Extent{0x8033B000, 0x1000}, Extent{0x80361000, 0x1000},
                                 Extent{0x8038B000, 0x4000}}) {
        program.add_zeroes(globals);
    }
    for (const stubs::Symbol& label : image.labels) {
        program.labels.emplace(label.address, label.name);
        program.symbols.add(label.name, label.address);
    }
    program.symbols.add("load_area_terrain", image.address_of("load_terrain"));
    program.symbols.add("load_object_collision_model", image.address_of("load_object"));
    program.symbols.add("obj_build_transform_from_pos_and_angle", image.address_of("load_object"));
    program.symbols.add("perform_air_quarter_step", image.address_of("air_quarter_step"));
    program.symbols.add("perform_air_step", image.address_of("air_step"));
    program.symbols.add("perform_water_step", image.address_of("water_step"));
    program.symbols.add("apply_platform_displacement", image.address_of("ride_platform"));
    return program;
}

std::optional<Rom> recognise(std::span<const std::uint8_t> bytes) {
    std::optional<Release> release = read_cartridge(bytes);
    if (!release) {
        release = read_decompilation(bytes);
    }
    if (!release) {
        return std::nullopt;
    }
    Rom rom = std::move(release->rom);
    const bool is_us = release->country == 'E';
    const std::string revision = is_us ? "US" : "Japanese";
    rom.title = fmt::format("Super Mario 64 ({})", revision);
    rom.facts.insert(rom.facts.begin(), {"revision", revision});
    rom.binding = std::make_shared<const Binding>(bind(std::move(release->program)));
    self_test(rom);
    if (!release->image.empty()) {
        add_whole_game(rom, {rom.title, release->country, std::move(release->image), std::move(release->symbols)});
    }
    return rom;
}

std::shared_ptr<const Binding> stub_binding() {
    return std::make_shared<const Binding>(bind(stub_program()));
}

}  // namespace lockstep::games::sm64
