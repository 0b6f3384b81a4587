#include "sonic1/machine/binding.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "machine_code.hpp"
#include "model/error.hpp"
#include "sonic1/game.hpp"
#include "sonic1/machine/memory_map.hpp"

namespace lockstep::games::sonic1 {

Placement player_fields() {
    const auto at = [](cpu::Address address) { return Location::memory(address); };
    return {.locations = {
                {"x", at(ram::x)},
                {"x_sub", at(ram::x + 2)},
                {"y", at(ram::y)},
                {"y_sub", at(ram::y + 2)},
                {"x_speed", at(ram::x_speed)},
                {"y_speed", at(ram::y_speed)},
                {"ground_speed", at(ram::ground_speed)},
                {"angle", at(ram::angle)},
                {"facing_left", Location::bit_of(ram::status, 0)},
                {"in_air", Location::bit_of(ram::status, 1)},
                {"rolling", Location::bit_of(ram::status, 2)},
                {"roll_jump", Location::bit_of(ram::status, 4)},
                {"pushing", Location::bit_of(ram::status, 5)},
                {"underwater", Location::bit_of(ram::status, 6)},
                {"x_radius", at(ram::x_radius)},
                {"y_radius", at(ram::y_radius)},
                {"jumping", at(ram::jumping)},
                {"control_lock", at(ram::control_lock)},
                {"stick_to_convex", at(ram::stick_to_convex)},
                {"low_plane", Location::bit_of(ram::draw_flags, 6)},
                {"sensor1_angle", at(ram::sensor1_angle)},
                {"sensor2_angle", at(ram::sensor2_angle)},
                {"top_speed", at(ram::top_speed)},
                {"acceleration", at(ram::acceleration)},
                {"deceleration", at(ram::deceleration)},
                {"shoes_timer", at(ram::shoes_timer)},
                {"held", at(ram::held)},
                {"pressed", at(ram::pressed)},
            }};
}

namespace {

void check_chunks_fit(const Terrain& terrain) {
    for (std::size_t row = 0; row < terrain.layout.size(); ++row) {
        for (std::size_t column = 0; column < terrain.layout[row].size(); ++column) {
            if (const int chunk = chunk_named(terrain.layout[row][column], true); chunk > most_chunks_in_ram) {
                throw Error(fmt::format("layout[{}][{}] needs chunk {}, but the console has room only for 1 to {}", row,
                                        column, chunk, most_chunks_in_ram));
            }
        }
    }
}

void lay_bytes(cpu::Memory& memory, const auto& bytes, cpu::Address to) {
    std::ranges::copy(bytes, memory.bytes(to, bytes.size()).begin());
}

/// The console keeps which terrain it has, so that a scene with the same one costs nothing.
void lay_chunks(Console& console, const std::shared_ptr<const Terrain>& laid) {
    cpu::Memory& memory = console.memory();
    const Terrain& terrain = *laid;
    check_chunks_fit(terrain);
    console.kept = laid;
    u8* cell_bytes = memory.bytes(ram::chunks, most_chunks_in_ram * sizeof(port::Chunk)).data();
    for (const port::Chunk& chunk : std::span(terrain.chunks).subspan(1, most_chunks_in_ram)) {
        for (const auto& row : chunk) {
            for (const port::Cell cell : row) {
                *cell_bytes++ = wrap<u8>(cell >> 8U);
                *cell_bytes++ = wrap<u8>(cell);
            }
        }
    }
    for (cpu::Address row = 0; row < terrain.layout.size(); ++row) {
        lay_bytes(memory, terrain.layout[row], ram::layout + 128 * row);
    }
}

void lay_shapes(cpu::Memory& memory, const Terrain& terrain, const ShapeTables& tables) {
    lay_bytes(memory, terrain.block_shapes, ram::block_shapes);
    for (cpu::Address shape = 0; shape < terrain.shapes.size(); ++shape) {
        memory.write(tables.angles + shape, terrain.shapes[shape].angle);
        lay_bytes(memory, terrain.shapes[shape].heights, tables.heights + 16 * shape);
        lay_bytes(memory, terrain.shapes[shape].widths, tables.widths + 16 * shape);
    }
    memory.write(ram::block_shapes_pointer, ram::pointer_to(ram::block_shapes));
    memory.write(ram::empty_cell, port::Cell{0});
}

/// The game ties water and loops to zones, so a world gets the zone that has what it needs.
void lay_settings(cpu::Memory& memory, const Surroundings& around) {
    const auto& [bounds, water_level] = around.limits;
    memory.write(ram::left_bound, bounds.left);
    memory.write(ram::right_bound, bounds.right);
    memory.write(ram::bottom_bound, bounds.bottom);
    memory.write<u8>(ram::screen_locked, bounds.screen_locked ? 1 : 0);
    memory.write<u8>(ram::zone, marble);
    if (water_level) {
        memory.write<u8>(ram::zone, labyrinth);
        memory.write(ram::water_level, *water_level);
    }
    if (const auto& special = around.terrain->special_chunks) {
        memory.write<u8>(ram::zone, green_hill);
        std::ranges::copy(std::array{special->loop, special->loop_air_reset, special->tunnels[0], special->tunnels[1]},
                          memory.bytes(ram::special_chunks, 4).begin());
    }
}

void lay_scene(Console& console, const Scene& scene) {
    const Surroundings around = surroundings_of(console.world, scene);
    if (std::any_cast<const std::shared_ptr<const Terrain>&>(console.kept) != around.terrain) {
        lay_chunks(console, around.terrain);
    }
    lay_settings(console.memory(), around);
}

std::size_t register_index(std::string_view name) {
    return cpu::architecture(cpu::Kind::m68000).find_register(name).value().index;
}

/// A sensor is told its direction twice: a3 is the step to the next cell, and d6 a mirror bit to invert.
RoutineBinding sensor(const std::string& backward, port::Cell mirrored_along) {
    const auto aim = [mirrored_along, a3 = register_index("a3"), d6 = register_index("d6")](
                         Console& console, std::span<const Value> is_backward) {
        console.machine.registers()[a3] = wrap<u32>(is_backward[0] != 0 ? -16 : 16);
        console.machine.registers()[d6] = is_backward[0] != 0 ? mirrored_along : 0;
    };
    return {.registers = {{"a4", ram::pointer_to(ram::sensor1_angle)}},
            .fields = {.locations = {{"sensor_x", Location::in_register("d3")},
                                     {"sensor_y", Location::in_register("d2")},
                                     {"solid_bit", Location::in_register("d5")},
                                     {"distance", Location::in_register("d1")}},
                       .codecs = {{.fields = {backward}, .store = aim}}},
            .clobbers = {"d0", "d4", "a1", "a2"}};
}

/// The clobbers and the scratch bytes are the original's. The stub uses no more.
std::map<std::string, RoutineBinding, std::less<>> calling_conventions() {
    const auto in = Location::in_register;
    return {
        {"calc_sine", {.fields = {.locations = {{"angle", in("d0")}, {"sine", in("d0")}, {"cosine", in("d1")}}}}},
        {"calc_angle", {.fields = {.locations = {{"x", in("d1")}, {"y", in("d2")}, {"angle", in("d0")}}}}},
        {"object_fall", {.clobbers = {"d0", "d2", "d3"}}},
        {"speed_to_pos", {.clobbers = {"d0", "d2", "d3"}}},
        {"jump",
         {.clobbers = {"d0", "d1", "d2", "d3", "d4", "d5", "d6", "a1", "a2", "a3", "a4"},
          .scratch = {{ram::animation, 1}, {ram::sound_queue, 3}},
          .skipped_return = std::string(jumped_exit)}},
        {"jump_height", {.clobbers = {"d0", "d1"}}},
        {"jump_direction", {.clobbers = {"d0", "d1", "d5", "d6"}, .scratch = {{ram::camera_bias, 2}}}},
        {"find_floor", sensor("upward", port::cell::mirrored_y)},
        {"find_wall", sensor("leftward", port::cell::mirrored_x)},
    };
}

/// Sets what the game keeps in step with the fields.
void begin_play(Console& console) {
    constexpr u8 under_control = 2;
    const auto& terrain = console.world.as<Terrain>();
    if (terrain.water_level && terrain.special_chunks) {
        throw Error("the game has no zone with both water and special chunks, so its code cannot play this world");
    }
    cpu::Memory& memory = console.memory();
    memory.write(ram::routine, under_control);
    memory.write(ram::sensor1_copy, memory.read<u8>(ram::sensor1_angle));
    memory.write(ram::sensor2_copy, memory.read<u8>(ram::sensor2_angle));
    memory.write<u8>(ram::has_shoes, memory.read<u16>(ram::shoes_timer) != 0 ? 1 : 0);
}

}  // namespace

Binding bind_routines(std::uint32_t size, const ShapeTables& tables,
                      const std::function<cpu::Address(std::string_view)>& address_of) {
    Binding binding{.cpu = cpu::Kind::m68000,
                    .regions = {{0, size, false}, {ram::start, ram::size, true}},
                    .fields = player_fields(),
                    .routines = calling_conventions()};
    for (auto& [name, routine] : binding.routines) {
        routine.entry = address_of(name);
        routine.registers.insert({{"a0", ram::pointer_to(ram::player)}, {"sp", ram::stack_top}});
    }
    binding.lay_world = [tables](Console& console) {
        if (console.world.data) {
            const Surroundings own = surroundings_of(console.world);
            lay_chunks(console, own.terrain);
            lay_shapes(console.memory(), *own.terrain, tables);
            lay_settings(console.memory(), own);
        }
    };
    return binding;
}

FrameBinding bind_frame(cpu::Address player, cpu::Address kill) {
    const auto play = [player, kill, a0 = register_index("a0"), sp = register_index("sp")](Console& console,
                                                                                           const Input& input) {
        cpu::Memory& memory = console.memory();
        memory.write(ram::pad_held, wrap<u8>(input.buttons));
        memory.write(ram::pad_pressed, wrap<u8>(input.buttons & ~u32{memory.read<u8>(ram::held)}));
        console.machine.registers()[a0] = ram::pointer_to(ram::player);
        console.machine.registers()[sp] = ram::stack_top;
        const cpu::Result result =
            console.machine.call({.entry = player, .exits = {&kill, 1}, .budget = console.budget});
        return result.stop == cpu::Stop::exit ? outcome_of(port::Outcome::fell_out)
                                              : outcome_of(result, console.machine.architecture());
    };
    return {.play = play, .begin = begin_play, .set_scene = lay_scene};
}

std::shared_ptr<const Binding> stub_binding() {
    const stubs::Image& image = stubs::sonic1();
    Binding binding = bind_routines(cartridge_size, {}, [&](std::string_view name) { return image.address_of(name); });
    add_stub(binding, image);
    return std::make_shared<const Binding>(std::move(binding));
}

}  // namespace lockstep::games::sonic1
