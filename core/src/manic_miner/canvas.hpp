// The two copies of the screen, as the game's code sees them.
#pragma once

#include <cstddef>
#include <span>

#include "lockstep/manic_miner/state.hpp"
#include "lockstep/manic_miner/world.hpp"

namespace lockstep::manic_miner {

/// 32 * row + column. The game keeps a cell as an address, so one step past the right side is the next row's first.
using Cell = std::size_t;

/// The Spectrum's screen is laid out in bands of eight rows, and the cavern fills two.
inline constexpr Cell cells_in_half = cell_count / 2;

constexpr Cell cell_at(std::size_t x, std::size_t y) {
    return y % rows * columns + x % columns;
}

/// Where the game changes only the low byte of an address, the cell wraps within its half of the screen.
constexpr Cell advance_in_half(Cell cell, int by) {
    return cell / cells_in_half * cells_in_half + wrapping_add(wrap<u8>(cell), by);
}

constexpr std::span<u8, cell_height> pixels_of(Screen& screen, Cell cell) {
    return std::span<u8, cell_height>{&screen.pixels[cell % columns * lines + cell / columns * cell_height],
                                      cell_height};
}

constexpr std::span<const u8, cell_height> pixels_of(const Screen& screen, Cell cell) {
    return std::span<const u8, cell_height>{&screen.pixels[cell % columns * lines + cell / columns * cell_height],
                                            cell_height};
}

inline constexpr u8 white_ink = 7;

/// In memory the lasting copy follows the working one, and nothing checks a bound. So whatever hangs off the bottom
/// of the screen reads the top of the lasting copy, and leaves marks there for good.
class Canvas {
public:
    static constexpr Cell reach = 2 * cell_count;

    Canvas(Screen& working, Screen& lasting) : working_(working), lasting_(lasting) {}

    Screen& working() { return working_; }

    /// Any cell below `reach`.
    u8& attribute(Cell cell) {
        return cell < cell_count ? working_.attributes[cell] : lasting_.attributes[cell - cell_count];
    }

    /// Colours the cells of a sprite: two across and `height` down.
    void colour(Cell top_left, std::size_t height, u8 value) {
        for (std::size_t row = 0; row < height; ++row) {
            attribute(top_left + row * columns) = value;
            attribute(top_left + row * columns + 1) = value;
        }
    }

    /// Adds a sprite to what is there, and says whether it touched any pixel. Follows 36852 with C = 1.
    bool blend(const Sprite& sprite, std::size_t column, std::size_t top);

    /// Replaces what is there. Follows 36852 with C = 0.
    void overwrite(const Sprite& sprite, std::size_t column, std::size_t top);

    /// Follows 37503.
    void draw_willy(const Sprite& sprite, std::size_t column, std::size_t top);

private:
    u8& left_byte(std::size_t column, std::size_t line);
    u8& right_byte(std::size_t column, std::size_t line);

    Screen& working_;
    Screen& lasting_;
};

}  // namespace lockstep::manic_miner
