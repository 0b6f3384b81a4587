#include "sonic1/level.hpp"

#include <algorithm>

#include "sonic1/body.hpp"
#include "sonic1/running.hpp"
#include "sonic1/terrain.hpp"

namespace lockstep::sonic1 {
namespace {

struct Handling {
    i16 top_speed;
    i16 acceleration;
    i16 deceleration;
};

constexpr Handling on_land{0x600, 0xC, 0x80};
constexpr Handling in_water{0x300, 0x6, 0x40};

/// Water and shoes overwrite the same three words, and neither asks about the other. So water cancels the shoes,
/// and shoes that run out under water leave him as nimble as on land.
void set_handling(State& sonic, const Handling& handling) {
    sonic.top_speed = handling.top_speed;
    sonic.acceleration = handling.acceleration;
    sonic.deceleration = handling.deceleration;
}

/// A loop is two overlaid chunks, each with one half of the track. He changes over at its sides and at its top.
bool is_on_low_plane_of_loop(const State& sonic) {
    constexpr u8 left_side = 0x2C;
    constexpr u8 right_side = 0xE0;
    const u8 x_in_chunk = wrap<u8>(sonic.x);
    if (x_in_chunk < left_side || x_in_chunk >= right_side) {
        return x_in_chunk >= right_side;
    }
    return sonic.angle == 0 ? sonic.low_plane : sonic.angle <= angle_of(Direction::up);
}

}  // namespace

void stop_at_side_bounds(State& sonic, const Bounds& bounds) {
    const u16 leftmost = wrapping_add(bounds.left, 16);
    const u16 rightmost = wrapping_add(bounds.right, bounds.screen_locked ? 296 : 360);
    // Unsigned, so a step past x = 0 is beyond the right bound, and puts him there.
    const u16 next_x = as_unsigned(next_position(sonic).x);
    if (next_x >= leftmost && next_x < rightmost) {
        return;
    }
    sonic.x = as_signed(next_x < leftmost ? leftmost : rightmost);
    sonic.x_sub = 0;
    sonic.x_speed = 0;
    sonic.ground_speed = 0;
}

bool is_below(const State& sonic, const Bounds& bounds) {
    constexpr i16 screen_height = 224;
    return sonic.y > wrapping_add(bounds.bottom, screen_height);
}

void wear_out_shoes(State& sonic) {
    if (sonic.shoes_timer != 0 && --sonic.shoes_timer == 0) {
        set_handling(sonic, on_land);
    }
}

void cross_water_surface(State& sonic, i16 water_level) {
    constexpr i16 fastest_leap = -0x1000;

    const bool underwater = sonic.y > water_level;
    if (underwater == sonic.underwater) {
        return;
    }
    sonic.underwater = underwater;
    set_handling(sonic, underwater ? in_water : on_land);
    // `ground_speed` is left alone, so running in or out costs nothing.
    if (underwater) {
        sonic.x_speed = shift_right(sonic.x_speed, 1);
        sonic.y_speed = shift_right(sonic.y_speed, 2);
    } else {
        sonic.y_speed = std::max(wrapping_mul(sonic.y_speed, 2), fastest_leap);
    }
}

void obey_special_chunks(State& sonic, const World& world, const SpecialChunks& special) {
    const u8 here = layout_byte_at(world, sonic.x, sonic.y);
    if (here == special.tunnels[0] || here == special.tunnels[1]) {
        start_rolling(sonic);  // In the air too.
        return;
    }
    const bool in_loop = here == special.loop || (here == special.loop_air_reset && !sonic.in_air);
    sonic.low_plane = in_loop && is_on_low_plane_of_loop(sonic);
}

}  // namespace lockstep::sonic1
