#include "lockstep/tutorials/stos_miner.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

namespace lockstep::stos_miner {
namespace {

/// 20 sin(angle), cut toward zero by the integer array that holds it.
constexpr i32 jump_height(i32 angle) {
    constexpr std::array<u8, 91> rising{0,  0,  0,  1,  1,  1,  2,  2,  2,  3,  3,  3,  4,  4,  4,  5,  5,  5,  6,
                                        6,  6,  7,  7,  7,  8,  8,  8,  9,  9,  9,  9,  10, 10, 10, 11, 11, 11, 12,
                                        12, 12, 12, 13, 13, 13, 13, 14, 14, 14, 14, 15, 15, 15, 15, 15, 16, 16, 16,
                                        16, 16, 17, 17, 17, 17, 17, 17, 18, 18, 18, 18, 18, 18, 18, 19, 19, 19, 19,
                                        19, 19, 19, 19, 19, 19, 19, 19, 19, 19, 19, 19, 19, 19, 20};
    // STOS's single-precision sine falls just short of a half at 30 degrees, and just beyond it at 150.
    return angle == 150 ? 10 : rising[static_cast<std::size_t>(std::min(angle, last_angle - angle))];
}

/// A falling Willy is read too, so he can steer and jump again in mid-air. Left wins over right.
void read_joystick(State& state, Buttons buttons) {
    if (buttons.jump) {
        state.jumping = true;
        state.angle = 2;
        state.fall_speed = 0;
    }
    state.speed = buttons.left || buttons.right ? 1 : 0;
    if (state.speed != 0) {
        state.facing = buttons.left ? Facing::left : Facing::right;
    }
}

}  // namespace

Status step(State& state, Buttons buttons) {
    if (!state.jumping) {
        read_joystick(state, buttons);
    }
    // The old fall speed is added first, so a fall starts a frame late.
    const i32 real_y = std::min(wrapping_add(wrapping_add(state.y, state.height), state.fall_speed), floor_y);

    // The jump only changes where he is shown, so he could never land on anything.
    state.fall_speed = state.jumping ? 0 : 1;
    state.height = 0;
    if (state.jumping) {
        if (state.angle < 0 || state.angle > last_angle) {
            return {.exit = Status::trap,
                    .cause = "the angle is outside the table of heights, which ends at 0 and 180"};
        }
        state.height = jump_height(state.angle);
        state.angle += 2;
        if (state.angle > last_angle) {
            state.jumping = false;
            state.angle = 0;
        }
    }
    state.y = wrapping_sub(real_y, state.height);

    // Nothing keeps him on the screen, and x indexes the table of pictures.
    state.x = state.facing == Facing::left ? wrapping_sub(state.x, state.speed) : wrapping_add(state.x, state.speed);
    if (state.x < 0 || state.x >= screen_width) {
        return {.exit = Status::trap, .cause = "x is outside the table of pictures, which ends at 0 and 319"};
    }
    return Status::ok;
}

i32 walk_picture(const State& state) {
    return (state.x & 7) / 2;
}

}  // namespace lockstep::stos_miner
