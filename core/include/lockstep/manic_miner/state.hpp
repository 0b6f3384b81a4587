// Everything in Manic Miner that changes during the play of one cavern. Addresses are those of the Bug-Byte release.
#pragma once

#include <array>
#include <cstddef>

#include "lockstep/guest/integers.hpp"

namespace lockstep::manic_miner {

inline constexpr std::size_t columns = 32;
inline constexpr std::size_t rows = 16;
inline constexpr std::size_t cell_count = columns * rows;
inline constexpr std::size_t cell_height = 8;
inline constexpr std::size_t lines = rows * cell_height;

inline constexpr std::size_t item_slots = 5;
inline constexpr std::size_t guardian_slots = 4;

/// The cavern as it is drawn. The game has no other map: it tells tiles apart by their colours, and finds collisions
/// in the pixels.
struct Screen {
    std::array<u8, cell_count> attributes{};   ///< At 32 * row + column.
    std::array<u8, columns * lines> pixels{};  ///< At 128 * column + line; bit 7 is leftmost.

    bool operator==(const Screen&) const = default;
};

enum class Facing : u8 { right, left };

/// Values of Willy::airborne. Those from `falling` up count the frames of a fall.
namespace airborne {
inline constexpr u8 standing = 0;
inline constexpr u8 jumping = 1;
inline constexpr u8 falling = 2;
inline constexpr u8 jump_ended = 6;
inline constexpr u8 fatal = 12;
inline constexpr u8 killed = 255;
}  // namespace airborne

struct Willy {
    u8 cell_x = 0;  ///< His top-left cell. His pixel x is 8 * cell_x + 2 * anim.
    u8 cell_y = 0;  ///< y / 8, until he crosses a side of the screen.
    u8 y = 0;       ///< His top line, 0 to 127.
    u8 anim = 0;    ///< 0 to 3.
    Facing facing = Facing::right;
    bool moving = false;
    u8 airborne = airborne::standing;
    u8 jump_counter = 0;  ///< Steps of the jump done, 0 to 18.

    bool operator==(const Willy&) const = default;
};

struct HorizontalPose {
    u8 x = 0;  ///< In cells, like y.
    u8 y = 0;
    u8 frame = 0;  ///< 0 to 3 going right, 7 to 4 going left.

    bool operator==(const HorizontalPose&) const = default;
};

struct VerticalPose {
    u8 x = 0;  ///< In cells.
    u8 y = 0;  ///< In pixels.
    u8 frame = 0;
    i8 dy = 0;

    bool operator==(const VerticalPose&) const = default;
};

enum class Outcome : u8 { alive, dead, exited };

struct State {
    Willy willy;
    Outcome outcome = Outcome::alive;
    u8 air = 0;    ///< 63 is full and 36 is empty.
    u8 clock = 0;  ///< Falls by 4 a frame.
    u32 score = 0;

    std::array<u8, item_slots> item_attributes{};  ///< The colours that items cycle through; 0 once collected.
    bool portal_open = false;

    std::array<HorizontalPose, guardian_slots> horizontal{};
    std::array<VerticalPose, guardian_slots> vertical{};
    u8 special_state = 0;  ///< Eugene: 0 going down, 1 up. The Kong Beast: 0 on his ledge, 1 falling, 2 gone.
    u8 special_y = 0;      ///< Eugene's or the Kong Beast's top line.
    /// Where the second horizontal guardian turns left, as 32 * (row % 8) + column. The Kong Beast's wall moves it.
    u8 second_guardian_end = 0;

    Screen lasting;  ///< The cavern without sprites, from which each frame's working copy is made.

    bool operator==(const State&) const = default;
};

struct Buttons {
    bool left = false;
    bool right = false;
    bool jump = false;
};

}  // namespace lockstep::manic_miner
