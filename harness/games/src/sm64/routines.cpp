#include "lockstep/sm64/routines.hpp"

#include "sm64/game.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::AirStep;
using port::Grabs;
using port::Sense;
using port::State;
using port::SurfaceId;
using Terrain = port::World;

struct Ride {
    float x;
    float y;
    float z;
    port::Angle pitch;
    port::Angle yaw;
    port::Angle roll;
    float vel_x;
    float vel_z;
    port::Angle pitch_vel;
    port::Angle yaw_vel;
    port::Angle roll_vel;
};

/// Every other routine's arguments and results.
struct Call {
    bool a_held;
    bool stick_tilted;
    float offset_y;
    float radius;
    i32 wall_count;
    std::array<SurfaceId, 4> walls;
    float intended_x;
    float intended_y;
    float intended_z;
    Grabs grabs;
    AirStep step_result;
    u8 whirlpool_count;
    std::array<i16, 8> whirlpools;
    bool wide_whirlpools;
    port::WaterStep water_result;
};

/// Runs a twin with the arguments that it takes from the state, and turns a halt into an exit.
template <class Twin>
Outcome run(State& m, const Call& call, const Twin& twin) {
    const auto input = m.input;
    m.input = {};
    m.input.set_if(call.a_held, Sense::a_held);
    m.input.set_if(call.stick_tilted, Sense::stick_tilted);
    try {
        twin();
    } catch (const port::Halt& halt) {
        return outcome_of({.exit = halt.exit(), .cause = halt.what()});
    }
    m.input = input;
    return {};
}

/// Its name in the game is its own, unless it says otherwise.
RoutineBuilder add_in_world(Description& core, Routine routine, void (*twin)(State&, const Terrain&, Call&)) {
    routine.original = routine.original.empty() ? routine.name : routine.original;
    routine.constrain = routine.constrain ? routine.constrain : keep_callable;
    return core.routine<Call>(std::move(routine), [twin](State& m, const Terrain& world, Call& call) {
        return run(m, call, [&] { twin(m, world, call); });
    });
}

Field a_held() {
    return {.name = "a_held", .about = "1 while A is down"};
}

Field grabs() {
    return {.name = "grabs",
            .about = "what the action lets Mario catch hold of",
            .range = Range{0, 3},
            .names = {{"nothing", 0}, {"ledge", 1}, {"ceiling", 2}, {"ledge_or_ceiling", 3}}};
}

Field step_result() {
    return {.name = "step_result",
            .about = "how the step ended",
            .names = {{"none", 0},
                      {"landed", 1},
                      {"hit_wall", 2},
                      {"grabbed_ledge", 3},
                      {"grabbed_ceiling", 4},
                      {"hit_lava_wall", 6}}};
}

void add_forces(Description& core) {
    core.routine<Call>({.name = "apply_gravity",
                        .original = "apply_gravity",
                        .about = "One frame of gravity: by action, cut short without A, braked by wings",
                        .aim = aim_at_gravity,
                        .constrain = keep_callable},
                       [](State& m, Call& call) { return run(m, call, [&] { apply_gravity(m); }); })
        .reads({"action", "flags", "yaw_vel"})
        .changes({"vel_y"})
        .argument(a_held(), &Call::a_held)
        .reads({"blown_gravity"});

    add_in_world(
        core,
        {.name = "apply_vertical_wind", .about = "The updraft over a floor of vertical wind", .aim = aim_at_updraft},
        [](State& m, const Terrain& world, Call&) { apply_vertical_wind(m, world); })
        .reads({"y", "action", "floor"})
        .changes({"vel_y"});

    add_in_world(core,
                 {.name = "update_air_without_turn",
                  .about = "Drag and straining with the stick, or horizontal wind instead",
                  .aim = aim_at_straining},
                 [](State& m, const Terrain& world, Call&) { update_air_without_turn(m, world); })
        .reads({"face_yaw", "action", "floor", "intended_mag", "intended_yaw"})
        .changes({"forward_vel", "slide_vel_x", "slide_vel_z"})
        .writes({"vel_x", "vel_z", "slide_yaw"})
        .argument({.name = "stick_tilted", .about = "1 while the stick is outside its dead zone"}, &Call::stick_tilted);
}

void add_queries(Description& core) {
    add_in_world(core,
                 {.name = "find_floor",
                  .about = "The first floor in the cell's list that is at most 78 above a point",
                  .aim = aim_at_floor},
                 [](State& m, const Terrain& world, Call&) {
                     const auto hit = world.find_floor(m.pos);
                     m.floor = hit.surface;
                     m.floor_height = hit.height;
                 })
        .reads({"x", "y", "z"})
        .writes({"floor", "floor_height"});

    add_in_world(core,
                 {.name = "find_ceil",
                  .about = "The first ceiling in the cell's list that is at most 78 below a point",
                  .aim = aim_at_ceiling},
                 [](State& m, const Terrain& world, Call&) {
                     const auto hit = world.find_ceil(m.pos);
                     m.ceil = hit.surface;
                     m.ceil_height = hit.height;
                 })
        .reads({"x", "y", "z"})
        .writes({"ceil", "ceil_height"});

    add_in_world(
        core, {.name = "find_wall_collisions", .about = "Pushes a point out of every wall near it", .aim = aim_at_wall},
        [](State& m, const Terrain& world, Call& call) {
            const auto push =
                world.find_wall_collisions(m.pos, call.offset_y, call.radius, m.flags.has(port::Flag::vanish_cap));
            m.pos = push.pos;
            call.wall_count = push.count;
            call.walls = push.walls;
        })
        .changes({"x"})
        .reads({"y"})
        .changes({"z"})
        .reads({"flags"})
        .argument({.name = "offset_y", .about = "how far above y the walls are tested"}, &Call::offset_y)
        .argument({.name = "radius", .about = "how far from a wall the point ends; at most 200 counts"}, &Call::radius)
        .result({.name = "wall_count", .about = "how many walls pushed"}, &Call::wall_count)
        .result({.name = "walls",
                 .about = "the first four of them, as indices into the triangles; then -1",
                 .initial = port::no_surface},
                &Call::walls);
}

void add_steps(Description& core) {
    add_in_world(core,
                 {.name = "air_quarter_step",
                  .original = "perform_air_quarter_step",
                  .about = "Tries one move through the air: walls, landing, ceilings, ledges",
                  .cases = 30'000,
                  .aim = aim_at_quarter_step},
                 [](State& m, const Terrain& world, Call& call) {
                     call.step_result =
                         air_quarter_step(m, world, {call.intended_x, call.intended_y, call.intended_z}, call.grabs);
                 })
        .writes({"x", "y", "z"})
        .reads({"vel_x"})
        .changes({"vel_y"})
        .reads({"vel_z", "action", "flags", "ceil"})
        .changes({"face_yaw", "floor_height"})
        .writes({"face_pitch", "floor", "wall", "floor_yaw"})
        .argument({.name = "intended_x", .about = "where he would move to"}, &Call::intended_x)
        .argument({.name = "intended_y"}, &Call::intended_y)
        .argument({.name = "intended_z"}, &Call::intended_z)
        .argument(grabs(), &Call::grabs)
        .result(step_result(), &Call::step_result);

    add_in_world(core,
                 {.name = "air_step",
                  .original = "perform_air_step",
                  .about = "Four quarter steps, then gravity and the updraft",
                  .aim = aim_at_air_step},
                 [](State& m, const Terrain& world, Call& call) { call.step_result = air_step(m, world, call.grabs); })
        .changes({"x", "y", "z"})
        .reads({"vel_x"})
        .changes({"vel_y"})
        .reads({"vel_z", "yaw_vel", "action", "flags", "ceil"})
        .changes({"face_yaw", "floor", "floor_height"})
        .writes({"face_pitch", "wall", "floor_yaw", "peak_height", "gfx_x", "gfx_y", "gfx_z"})
        .argument(a_held(), &Call::a_held)
        .argument(grabs(), &Call::grabs)
        .result(step_result(), &Call::step_result)
        .reads({"blown_gravity"});
}

void swim_one_step(State& m, const Terrain& world, Call& call) {
    port::Environment around{.wide_whirlpools = call.wide_whirlpools};
    for (std::size_t i = 0; i < call.whirlpool_count; ++i) {
        const auto numbers = std::span(call.whirlpools).subspan(4 * i, 4);
        around.whirlpools.push_back({{numbers[0], numbers[1], numbers[2]}, numbers[3]});
    }
    const port::Scene scene = world.scene().with_environment(std::move(around));
    call.water_result = water_step(m, port::WorldView(world, scene, world.mario()));
}

void add_water_step(Description& core) {
    add_in_world(core,
                 {.name = "water_step",
                  .original = "perform_water_step",
                  .about = "One move through water: currents, whirlpools, the surface, walls, floors and ceilings",
                  .aim = aim_at_water_step,
                  .constrain = keep_swimmable},
                 swim_one_step)
        .changes({"x", "y", "z"})
        .reads({"vel_x"})
        .changes({"vel_y"})
        .reads({"vel_z", "action", "flags", "water_level"})
        .changes({"floor"})
        .writes({"floor_height", "gfx_x", "gfx_y", "gfx_z"})
        .argument(
            {.name = "whirlpool_count", .about = "how many there are; the world's do not count", .range = Range{0, 2}},
            &Call::whirlpool_count)
        .argument({.name = "whirlpools", .about = "x, y, z and strength of each in turn"}, &Call::whirlpools)
        .argument({.name = "wide_whirlpools", .about = "1 if they reach 4000 rather than 2000"}, &Call::wide_whirlpools)
        .result({.name = "water_result",
                 .about = "how the step ended",
                 .names = {{"none", 0}, {"hit_floor", 1}, {"hit_ceiling", 2}, {"cancelled", 3}, {"hit_wall", 4}}},
                &Call::water_result);
}

void add_displacement(Description& core) {
    core.routine<Ride>({.name = "platform_displacement",
                        .original = "apply_platform_displacement",
                        .about = "Carries and turns Mario with the platform that he stands on",
                        .aim = aim_at_platform},
                       [](State& m, Ride& it) {
                           const port::Platform platform{
                               .pose = {{it.x, it.y, it.z}, it.pitch, it.yaw, it.roll},
                               .motion = {{it.vel_x, 0, it.vel_z}, it.pitch_vel, it.yaw_vel, it.roll_vel}};
                           return run(m, {}, [&] { displace(m, platform); });
                       })
        .changes({"x", "y", "z", "face_yaw"})
        .argument({.name = "platform_x", .about = "its position, after this frame's motion"}, &Ride::x)
        .argument({.name = "platform_y"}, &Ride::y)
        .argument({.name = "platform_z"}, &Ride::z)
        .argument({.name = "platform_pitch", .about = "its angles, likewise"}, &Ride::pitch)
        .argument({.name = "platform_yaw"}, &Ride::yaw)
        .argument({.name = "platform_roll"}, &Ride::roll)
        .argument({.name = "platform_vel_x", .about = "how far it has moved in this frame"}, &Ride::vel_x)
        .argument({.name = "platform_vel_z"}, &Ride::vel_z)
        .argument({.name = "platform_pitch_vel", .about = "how far it has turned in this frame"}, &Ride::pitch_vel)
        .argument({.name = "platform_yaw_vel"}, &Ride::yaw_vel)
        .argument({.name = "platform_roll_vel"}, &Ride::roll_vel);
}

}  // namespace

void add_routines(Description& core) {
    add_forces(core);
    add_queries(core);
    add_steps(core);
    add_water_step(core);
    add_displacement(core);
}

}  // namespace lockstep::games::sm64
