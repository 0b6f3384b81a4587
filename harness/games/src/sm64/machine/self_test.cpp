#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

#include "binding.hpp"
#include "memory_map.hpp"
#include "model/error.hpp"
#include "sides/sides.hpp"
#include "terrain_layout.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::SurfaceType;

constexpr Value wall = 0;
constexpr Value ramp = 1;
constexpr Value ceiling = 2;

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
        .triangles = {{{0, 1, 2}}, {{3, 4, 5}, SurfaceType::horizontal_wind, 0x0140}, {{6, 7, 8}}},
    });
}

class SelfTest {
public:
    SelfTest(const Binding& binding, const Symbols& symbols)
        : binding_(binding),
          mario_(symbols.at("gMarioStates")),
          machine_(open_machine(binding)),
          console_{*machine_, World::of(small_room()), cpu::default_budget} {
        binding.lay_world(console_);
    }

    void check_height(const std::string& routine, Value triangle, float height) {
        set_register("f12", 3200);
        set_register("f14", 300);
        if (call(routine, {0, 0, bits(-4800), workspace::arguments})) {
            const auto& layout = std::any_cast<const TerrainLayout&>(console_.kept);
            const Value found = layout.triangle_at(console_.memory().read<u32>(workspace::arguments));
            require(
                found == triangle && std::abs(to_float(register_named("f0").get(machine_->registers())) - height) < 1,
                routine + " does not find a triangle that was just loaded");
        }
    }

    void check_wall() {
        constexpr cpu::Address query = workspace::arguments;
        write(query, {3030, 300, -4800, 0, 50});
        if (call("find_wall_collisions", {query})) {
            const auto& layout = std::any_cast<const TerrainLayout&>(console_.kept);
            require(console_.memory().read<i16>(query + wall_query::remembered) == 1 &&
                        layout.triangle_at(console_.memory().read<u32>(query + wall_query::walls)) == wall,
                    "find_wall_collisions does not report a wall as the original does");
        }
    }

    /// A fall in the open must move him, find the floor and draw him, all at the original's offsets.
    void check_mario() {
        write(mario_ + mario_state::pos, {3200, 400, -4800, 8, -8, 0});
        if (call("air_step", {mario_, 0})) {
            const cpu::Memory& memory = console_.memory();
            const auto& layout = std::any_cast<const TerrainLayout&>(console_.kept);
            const auto x = memory.read<u32>(mario_ + mario_state::pos);
            require(to_float(x) > 3200 && layout.triangle_at(memory.read<u32>(mario_ + mario_state::floor)) == ramp &&
                        memory.read<u32>(workspace::object + object::drawn_pos) == x,
                    "Mario's state is not laid out as the original's");
        }
    }

private:
    static u32 bits(float number) { return wrap<u32>(from_float(number)); }

    static void require(bool holds, const std::string& otherwise) {
        if (!holds) {
            throw Error(otherwise);
        }
    }

    cpu::RegisterPart register_named(std::string_view name) const {
        return machine_->architecture().find_register(name).value();
    }

    void set_register(std::string_view name, float number) {
        register_named(name).set(machine_->registers(), bits(number));
    }

    void write(cpu::Address at, std::initializer_list<float> numbers) {
        for (const float number : numbers) {
            console_.memory().write(at, bits(number));
            at += 4;
        }
    }

    /// False if the build has no such routine.
    bool call(const std::string& routine, std::initializer_list<std::uint32_t> arguments) {
        const auto found = binding_.routines.find(routine);
        if (found == binding_.routines.end()) {
            return false;
        }
        const Outcome outcome =
            outcome_of(call_with(console_, found->second.entry, arguments, console_.budget), machine_->architecture());
        require(outcome.completed(), fmt::format("{} does not return ({}: {})", routine, outcome.exit, outcome.cause));
        return true;
    }

    const Binding& binding_;
    cpu::Address mario_;
    std::unique_ptr<cpu::Machine> machine_;
    Console console_;
};

}  // namespace

void self_test(const Binding& binding, const Symbols& symbols) {
    const auto refuse = [](const std::exception& cause) {
        return Error(fmt::format("this build of Super Mario 64 fails the self-test of loading and querying a world: {}",
                                 cause.what()));
    };
    try {
        SelfTest test(binding, symbols);
        test.check_height("find_floor", ramp, 120);
        test.check_height("find_ceil", ceiling, 800);
        test.check_wall();
        test.check_mario();
    } catch (const Error& error) {
        throw refuse(error);
    } catch (const std::logic_error& outside_memory) {
        throw refuse(outside_memory);
    }
}

}  // namespace lockstep::games::sm64
