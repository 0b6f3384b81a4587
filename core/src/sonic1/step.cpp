// The order of a frame.
#include "lockstep/sonic1/step.hpp"

#include "lockstep/sonic1/routines.hpp"
#include "sonic1/air.hpp"
#include "sonic1/ground.hpp"
#include "sonic1/level.hpp"
#include "sonic1/running.hpp"

namespace lockstep::sonic1 {
namespace {

/// Sonic_MdNormal and Sonic_MdRoll.
Outcome move_on_ground(State& sonic, const World& world, const Bounds& bounds) {
    // The game copied the sensors' bytes at the end of the last frame, so the headroom check does not disturb this.
    const Footing footing{sonic.sensor1_angle == nothing_underfoot, sonic.sensor2_angle == nothing_underfoot};

    // A jump drops its return address, which skips all that follows: he does not move on the frame of the press.
    if (jump(sonic, world)) {
        return Outcome::played;
    }
    if (sonic.rolling) {
        roll(sonic, world);
    } else {
        run(sonic, world, footing);
    }
    stop_at_side_bounds(sonic, bounds);
    if (is_below(sonic, bounds)) {
        return Outcome::fell_out;
    }
    speed_to_pos(sonic);
    follow_ground(sonic, world);
    slip(sonic);
    return Outcome::played;
}

/// Sonic_MdJump and Sonic_MdJump2, which are the same. Nothing here looks for a jump: there is no coyote time.
Outcome move_in_air(State& sonic, const World& world, const Bounds& bounds) {
    constexpr i16 buoyancy = 0x28;

    jump_height(sonic);
    jump_direction(sonic);
    stop_at_side_bounds(sonic, bounds);
    if (is_below(sonic, bounds)) {
        return Outcome::fell_out;
    }
    object_fall(sonic);
    if (sonic.underwater) {
        sonic.y_speed = wrapping_sub(sonic.y_speed, buoyancy);
    }
    level_out(sonic);
    collide_in_air(sonic, world);
    return Outcome::played;
}

}  // namespace

Outcome step(State& sonic, const World& world, Buttons held) {
    return step(sonic, world, {world.bounds, world.water_level}, held);
}

Outcome step(State& sonic, const World& world, const Scene& scene, Buttons held) {
    sonic.pressed = wrap<Buttons>(held & ~sonic.held);
    sonic.held = held;

    const Outcome outcome =
        sonic.in_air ? move_in_air(sonic, world, scene.bounds) : move_on_ground(sonic, world, scene.bounds);
    if (outcome != Outcome::played) {
        return outcome;
    }
    wear_out_shoes(sonic);
    if (scene.water_level) {
        cross_water_surface(sonic, *scene.water_level);
    }
    if (world.special_chunks) {
        obey_special_chunks(sonic, world, *world.special_chunks);
    }
    return Outcome::played;
}

}  // namespace lockstep::sonic1
