// Sonic's fields and routines, as the harness sees them.
#include "sonic1/game.hpp"

#include "artists.hpp"
#include "core_game.hpp"
#include "core_space.hpp"
#include "formats/json_output.hpp"
#include "sonic1/binding.hpp"
#include "sonic1/cases.hpp"
#include "sonic1/controller.hpp"
#include "sonic1/openggf.hpp"
#include "sonic1/port.hpp"
#include "sonic1/rom.hpp"
#include "sonic1/terrain_generator.hpp"
#include "sonic1/world_arrays.hpp"
#include "sonic1/world_file.hpp"

namespace lockstep::games::sonic1 {
namespace {

using port::State;
using Description = CoreGame<State, Terrain>;

void add_fields(Description& core) {
    const auto column = [&core](const char* name, auto member, const char* about) {
        core.field({.name = name, .about = about, .initial = State{}.*member}, member);
    };
    const auto angle = [&core](const char* name, auto member, const char* about) {
        core.field({.name = name, .about = about, .initial = State{}.*member, .angle = true}, member);
    };
    column("x", &State::x, "his centre, px to the right");
    column("x_sub", &State::x_sub, "1/65536 px");
    column("y", &State::y, "his centre, px downward");
    column("y_sub", &State::y_sub, "1/65536 px");
    column("x_speed", &State::x_speed, "1/256 px a frame");
    column("y_speed", &State::y_speed, "1/256 px a frame");
    column("ground_speed", &State::ground_speed, "1/256 px a frame, along the surface");
    angle("angle", &State::angle, "256 to a turn: 0 floor, 64 wall on his left, 128 ceiling");
    column("facing_left", &State::facing_left, "status bit 0");
    column("in_air", &State::in_air, "status bit 1");
    column("rolling", &State::rolling, "status bit 2: curled up, in a roll or a jump");
    column("roll_jump", &State::roll_jump, "status bit 4: jumped from a roll, so he cannot steer");
    column("pushing", &State::pushing, "status bit 5");
    column("underwater", &State::underwater, "status bit 6");
    column("x_radius", &State::x_radius, "px; 7 when curled");
    column("y_radius", &State::y_radius, "px; 14 when curled");
    column("jumping", &State::jumping, "in the air by a jump, so letting go cuts the rise");
    column("control_lock", &State::control_lock, "frames on the ground without left and right");
    column("stick_to_convex", &State::stick_to_convex, "never leaves a surface or slips on it");
    column("low_plane", &State::low_plane, "in the second half of a loop");
    angle("sensor1_angle", &State::sensor1_angle, "the angle that the first or only sensor last found");
    angle("sensor2_angle", &State::sensor2_angle, "the angle that the second sensor last found");
    column("top_speed", &State::top_speed, "1/256 px a frame");
    column("acceleration", &State::acceleration, "1/256 px a frame, each frame; also friction");
    column("deceleration", &State::deceleration, "1/256 px a frame, each frame of braking");
    column("shoes_timer", &State::shoes_timer, "frames of speed shoes left");

    const auto buttons = [&core](const char* name, auto member, const char* about) {
        core.field({.name = name, .about = about, .role = Role::hidden, .range = Range{0, 127}, .modelled_bits = 127},
                   member);
    };
    buttons("held", &State::held, "buttons that are down; from bit 0: up, down, left, right, b, c, a");
    buttons("pressed", &State::pressed, "buttons that went down in this frame; bits as in held");
}

void add_trigonometry(Description& core) {
    struct Sine {
        port::Angle angle;
        port::SineAndCosine result;
    };
    core.routine<Sine>({.name = "calc_sine", .original = "CalcSine", .about = "The sine and cosine of an angle"})
        .argument({.name = "angle", .about = "256 to a turn", .angle = true}, &Sine::angle)
        .result(
            {.name = "sine", .about = "1/256"}, [](auto& call) -> auto& { return call.result.sine; })
        .result(
            {.name = "cosine", .about = "1/256"}, [](auto& call) -> auto& { return call.result.cosine; })
        .runs([](State&, Sine& call) { call.result = port::calc_sine(call.angle); });

    struct Vector {
        i16 x;
        i16 y;
        port::Angle angle;
    };
    core.routine<Vector>(
            {.name = "calc_angle", .original = "CalcAngle", .about = "The direction of a vector", .aim = aim_vector})
        .argument({.name = "x", .about = "to the right"}, &Vector::x)
        .argument({.name = "y", .about = "downward"}, &Vector::y)
        .result({.name = "angle", .about = "256 to a turn: 0 right, 64 down", .angle = true}, &Vector::angle)
        .runs([](State&, Vector& call) { call.angle = port::calc_angle(call.x, call.y); });
}

void add_motion(Description& core) {
    core.routine({.name = "object_fall", .original = "ObjectFall", .about = "Moves by the speed, then adds gravity"})
        .changes({"x", "x_sub", "y", "y_sub"})
        .reads({"x_speed"})
        .changes({"y_speed"})
        .runs([](State& sonic) { port::object_fall(sonic); });

    core.routine({.name = "speed_to_pos", .original = "SpeedToPos", .about = "Moves by the speed"})
        .changes({"x", "x_sub", "y", "y_sub"})
        .reads({"x_speed", "y_speed"})
        .runs([](State& sonic) { port::speed_to_pos(sonic); });
}

void add_jump(Description& core) {
    core.routine({.name = "jump",
                  .original = "Sonic_Jump",
                  .about = "Takes off along the ground's normal, if a button was pressed and there is headroom",
                  .exits = {std::string(jumped_exit)},
                  .aim = aim_jump})
        .reads({"x", "angle", "underwater", "low_plane", "pressed"})
        .changes({"y", "x_speed", "y_speed", "rolling", "x_radius", "y_radius"})
        .writes({"in_air", "roll_jump", "pushing", "jumping", "stick_to_convex", "sensor1_angle", "sensor2_angle"})
        .runs([](State& sonic, const Terrain& terrain) {
            return Outcome{.exit = port::jump(sonic, terrain) ? jumped_exit : exits::returned};
        });

    core.routine({.name = "jump_height",
                  .original = "Sonic_JumpHeight",
                  .about = "Cuts a jump short when the button is let go, and limits any other rise"})
        .reads({"jumping", "underwater", "held"})
        .changes({"y_speed"})
        .runs([](State& sonic) { port::jump_height(sonic); });

    core.routine({.name = "jump_direction",
                  .original = "Sonic_JumpDirection",
                  .about = "Steering and drag in the air",
                  .aim = aim_steering})
        .reads({"y_speed", "roll_jump", "top_speed", "acceleration", "held"})
        .changes({"x_speed"})
        .writes({"facing_left"})
        .runs([](State& sonic) { port::jump_direction(sonic); });
}

/// `backward` is what this sensor calls looking toward smaller coordinates.
void add_sensor(Description& core, Routine routine, Field backward, decltype(port::find_floor)* find) {
    struct Look {
        i16 x;
        i16 y;
        bool backward;
        u8 solid_bit;
        i16 distance;
    };
    routine.aim = aim_sensor;
    core.routine<Look>(std::move(routine))
        .argument({.name = "sensor_x", .about = "px"}, &Look::x)
        .argument({.name = "sensor_y", .about = "px"}, &Look::y)
        .argument(std::move(backward), &Look::backward)
        .argument({.name = "solid_bit",
                   .about = "the bit of a cell that makes it solid: 13 for the feet, 14 for other sensors",
                   .range = Range{13, 14},
                   .initial = 13},
                  &Look::solid_bit)
        .reads({"low_plane"})
        .writes({"sensor1_angle"})
        .result({.name = "distance", .about = "free px ahead; negative inside terrain"}, &Look::distance)
        .runs([find](State& sonic, const Terrain& terrain, Look& look) {
            const auto solidity = wrap<port::Cell>(1U << look.solid_bit % 16U);
            look.distance =
                find(terrain, {look.x, look.y, look.backward, solidity, sonic.low_plane}, sonic.sensor1_angle);
        });
}

Outcome play(State& sonic, const Terrain& terrain, const Input& input, Why* /*why*/) {
    return outcome_of(port::step(sonic, terrain, wrap<port::Buttons>(input.buttons)));
}

}  // namespace

Game describe() {
    Description core({
        .name = "sonic1",
        .title = "Sonic the Hedgehog",
        .follows = "recordings of the Mega Drive release, REV00 and REV01",
        .buttons = {"up", "down", "left", "right", "b", "c", "a"},  // In the order of the pad's bits.
        .read_world = read_terrain,
        .write_world = write_terrain,
        .generate_world = generate_terrain,
        .place = place_on_floor,
        .stub = stub_binding,
        .recognise = recognise_rom,
        .world_arrays = world_arrays,
        .search_space = sonic1_space,
        .artist = sonic1_artist(),
        .controller = controller(),
        .trace_importer = openggf::importer(),
    });
    add_fields(core);
    add_trigonometry(core);
    add_motion(core);
    add_jump(core);
    add_sensor(core, {.name = "find_floor", .original = "FindFloor", .about = "One vertical sensor"},
               {.name = "upward", .about = "it looks up; the caller has then taken sensor_y XOR 15"}, port::find_floor);
    add_sensor(core, {.name = "find_wall", .original = "FindWall", .about = "One horizontal sensor"},
               {.name = "leftward", .about = "it looks left; the caller has then taken sensor_x XOR 15"},
               port::find_wall);
    return core.finish(
        {.original = "SonicPlayer", .about = "One frame of the player object", .cases = 50'000, .aim = aim_frame},
        play);
}

}  // namespace lockstep::games::sonic1
