#include "sonic1/game.hpp"

namespace lockstep::games::sonic1 {
namespace {

using port::State;

void add_trigonometry(Description& core) {
    struct Sine {
        port::Angle angle;
        i16 sine;
        i16 cosine;
    };
    core.routine<Sine>({.name = "calc_sine", .original = "CalcSine", .about = "The sine and cosine of an angle"},
                       [](State&, Sine& call) {
                           const auto [sine, cosine] = port::calc_sine(call.angle);
                           call = {call.angle, sine, cosine};
                       })
        .argument({.name = "angle", .about = "256 to a turn", .angle = true}, &Sine::angle)
        .result({.name = "sine", .about = "1/256"}, &Sine::sine)
        .result({.name = "cosine", .about = "1/256"}, &Sine::cosine);

    struct Vector {
        i16 x;
        i16 y;
        port::Angle angle;
    };
    core.routine<Vector>(
            {.name = "calc_angle", .original = "CalcAngle", .about = "The direction of a vector", .aim = aim_vector},
            [](State&, Vector& call) { call.angle = port::calc_angle(call.x, call.y); })
        .argument({.name = "x", .about = "to the right"}, &Vector::x)
        .argument({.name = "y", .about = "downward"}, &Vector::y)
        .result({.name = "angle", .about = "256 to a turn: 0 right, 64 down", .angle = true}, &Vector::angle);
}

void add_motion(Description& core) {
    core.routine({.name = "object_fall", .original = "ObjectFall", .about = "Moves by the speed, then adds gravity"},
                 port::object_fall)
        .changes({"x", "x_sub", "y", "y_sub"})
        .reads({"x_speed"})
        .changes({"y_speed"});

    core.routine({.name = "speed_to_pos", .original = "SpeedToPos", .about = "Moves by the speed"}, port::speed_to_pos)
        .changes({"x", "x_sub", "y", "y_sub"})
        .reads({"x_speed", "y_speed"});
}

void add_jump(Description& core) {
    core.routine({.name = "jump",
                  .original = "Sonic_Jump",
                  .about = "Takes off along the ground's normal, if a button was pressed and there is headroom",
                  .exits = {std::string(jumped_exit)},
                  .aim = aim_jump},
                 [](State& sonic, const Terrain& terrain) {
                     return Outcome{.exit = port::jump(sonic, terrain) ? jumped_exit : exits::returned};
                 })
        .reads({"x", "angle", "underwater", "low_plane", "pressed"})
        .changes({"y", "x_speed", "y_speed", "rolling", "x_radius", "y_radius"})
        .writes({"in_air", "roll_jump", "pushing", "jumping", "stick_to_convex", "sensor1_angle", "sensor2_angle"});

    core.routine({.name = "jump_height",
                  .original = "Sonic_JumpHeight",
                  .about = "Cuts a jump short when the button is let go, and limits any other rise"},
                 port::jump_height)
        .reads({"jumping", "underwater", "held"})
        .changes({"y_speed"});

    core.routine({.name = "jump_direction",
                  .original = "Sonic_JumpDirection",
                  .about = "Steering and drag in the air",
                  .aim = aim_steering},
                 port::jump_direction)
        .reads({"y_speed", "roll_jump", "top_speed", "acceleration", "held"})
        .changes({"x_speed"})
        .writes({"facing_left"});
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
    core.routine<Look>(std::move(routine),
                       [find](State& sonic, const Terrain& terrain, Look& look) {
                           const auto solidity = wrap<port::Cell>(1U << look.solid_bit % 16U);
                           look.distance = find(terrain, {look.x, look.y, look.backward, solidity, sonic.low_plane},
                                                sonic.sensor1_angle);
                       })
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
        .result({.name = "distance", .about = "free px ahead; negative inside terrain"}, &Look::distance);
}

}  // namespace

void add_routines(Description& core) {
    add_trigonometry(core);
    add_motion(core);
    add_jump(core);
    add_sensor(core, {.name = "find_floor", .original = "FindFloor", .about = "One vertical sensor"},
               {.name = "upward", .about = "it looks up; the caller has then taken sensor_y XOR 15"}, port::find_floor);
    add_sensor(core, {.name = "find_wall", .original = "FindWall", .about = "One horizontal sensor"},
               {.name = "leftward", .about = "it looks left; the caller has then taken sensor_x XOR 15"},
               port::find_wall);
}

}  // namespace lockstep::games::sonic1
