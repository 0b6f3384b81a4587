#include "sonic1/body.hpp"

#include "lockstep/sonic1/routines.hpp"

namespace lockstep::sonic1 {
namespace {

struct Coordinate {
    i16 pixel;
    u16 fraction;
};

/// A position is 16.16 and a speed 8.8, so the lowest byte of a position never changes.
Coordinate advanced(i16 pixel, u16 fraction, i16 speed) {
    const u32 sum = wrapping_add(u32{as_unsigned(pixel)} << 16U | fraction, speed * 256);
    return {wrap<i16>(sum >> 16U), wrap<u16>(sum)};
}

}  // namespace

Point next_position(const State& sonic) {
    return {advanced(sonic.x, sonic.x_sub, sonic.x_speed).pixel, advanced(sonic.y, sonic.y_sub, sonic.y_speed).pixel};
}

void speed_to_pos(State& sonic) {
    const Coordinate x = advanced(sonic.x, sonic.x_sub, sonic.x_speed);
    const Coordinate y = advanced(sonic.y, sonic.y_sub, sonic.y_speed);
    sonic.x = x.pixel;
    sonic.x_sub = x.fraction;
    sonic.y = y.pixel;
    sonic.y_sub = y.fraction;
}

void object_fall(State& sonic) {
    constexpr i16 gravity = 0x38;
    speed_to_pos(sonic);
    // Nothing limits a fall. After 586 frames the speed overflows, and he shoots upward.
    sonic.y_speed = wrapping_add(sonic.y_speed, gravity);
}

}  // namespace lockstep::sonic1
