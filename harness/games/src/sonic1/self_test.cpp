#include "sonic1/self_test.hpp"

#include <fmt/format.h>

#include "model/error.hpp"
#include "sides/sides.hpp"
#include "sonic1/port.hpp"

namespace lockstep::games::sonic1 {
namespace {

/// One solid cell. No index on the way to it is small or like another, so another stride or mask misses it.
constexpr u16 cell_x = 37 * 256 + 11 * 16;
constexpr u16 cell_y = 5 * 256 + 6 * 16;
constexpr port::Angle cell_angle = 0xDA;

World world_with_extents(i8 height, i8 width) {
    Terrain terrain;
    terrain.layout[cell_y / 256][cell_x / 256] = 71;
    terrain.chunks[71][cell_y / 16 % 16][cell_x / 16 % 16] = 0x2A5 | port::cell::solid_top;
    terrain.block_shapes[0x2A5] = 201;
    terrain.shapes[201].angle = cell_angle;
    terrain.shapes[201].heights.fill(height);
    terrain.shapes[201].widths.fill(width);
    return World::of(terrain);
}

[[noreturn]] void refuse(std::string_view routine, std::string_view finding) {
    throw Error(fmt::format("a modified build that does not keep the original's terrain format: in a test world, {} {}",
                            routine, finding));
}

/// Looks into the cell from its top left pixel, and returns the distance.
int sense(cpu::Machine& machine, const Binding& binding, const std::string& name, const World& world) {
    Console console{machine, world, cpu::default_budget};
    binding.lay_world(console);

    const RoutineBinding& routine = binding.routines.at(name);
    const auto in_register = [&](std::string_view named) -> u32& {
        return machine.registers()[machine.architecture().find_register(named).value().index];
    };
    for (const auto& [named, value] : routine.registers) {
        in_register(named) = value;
    }
    const auto argument = [&](const char* field) -> u32& {
        return in_register(routine.fields.locations.at(field).name);
    };
    argument("sensor_x") = cell_x;
    argument("sensor_y") = cell_y;
    argument("solid_bit") = 13;
    routine.fields.codecs.front().store(console, std::array<Value, 1>{0});
    const cpu::Address angle_byte = binding.fields.locations.at("sensor1_angle").at;
    machine.memory().write(angle_byte, u8{0});

    const cpu::Result result = machine.call({.entry = routine.entry});
    if (result.stop != cpu::Stop::returned) {
        refuse(name, result.cause.empty() ? "did not return" : "stopped: " + result.cause);
    }
    if (const u8 angle = machine.memory().read<u8>(angle_byte); angle != cell_angle) {
        refuse(name, fmt::format("found the angle {} where there is one of {}", angle, cell_angle));
    }
    return wrap<i16>(argument("distance"));
}

}  // namespace

void check_terrain_format(const Binding& binding) {
    const auto machine = open_machine(binding);
    // Only the change in distance is checked. A hack may measure differently, and `verify` is there to show that.
    for (const auto& [name, growth] : {std::pair{"find_floor", 7}, std::pair{"find_wall", 4}}) {
        const int far = sense(*machine, binding, name, world_with_extents(3, 5));
        const int near = sense(*machine, binding, name, world_with_extents(10, 9));
        if (far - near != growth) {
            refuse(name, fmt::format("saw a shape grow by {} px when it grew by {}", far - near, growth));
        }
    }
}

}  // namespace lockstep::games::sonic1
