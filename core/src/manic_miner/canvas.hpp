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

using Address = u16;

/// The high bytes of the addresses at which the parts of memory begin.
namespace page {
inline constexpr u8 working_attributes = 92;
inline constexpr u8 lasting_attributes = 94;
inline constexpr u8 working_pixels = 96;
inline constexpr u8 lasting_pixels = 112;
inline constexpr u8 program = 128;
inline constexpr u8 stored_caverns = 160;  ///< With the title's picture. Play never reads them.
}  // namespace page

constexpr u8 page_of(Address address) {
    return wrap<u8>(address >> 8U);
}

constexpr Address shifted(Address address, int pages) {
    return wrapping_add(address, 256 * pages);
}

/// In the working copy, like pixel_address.
constexpr Address attribute_address(Cell cell) {
    return shifted(wrap<u16>(cell), page::working_attributes);
}

/// Each line of a cell is a page after the one above it.
constexpr Address pixel_address(Cell cell, std::size_t line = 0) {
    return shifted(wrap<u8>(cell), page::working_pixels + wrap<u8>(cell / cells_in_half * cell_height + line));
}

constexpr Address line_address(std::size_t column, std::size_t line) {
    return pixel_address(cell_at(column, line / cell_height), line % cell_height);
}

/// 256 bytes of the game's memory, by the low byte of their addresses.
struct Page {
    u8* first;
    std::size_t column_stride;
    std::size_t row_stride;

    u8& operator[](std::size_t low) const {
        return first[low % columns * column_stride + low % 256 / columns * row_stride];
    }
};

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

    /// Outside both copies, the bytes are a stand-in. That is exact unless `strayed` says otherwise.
    Page page_to_write(u8 number) {
        if (number >= page::working_attributes && number < page::working_pixels) {
            return {&attribute((number - Cell{page::working_attributes}) * cells_in_half), 1, columns};
        }
        if (number >= page::working_pixels && number < page::program) {
            Screen& screen = number < page::lasting_pixels ? working_ : lasting_;
            return {&screen.pixels[number / cell_height % 2 * (lines / 2) + number % cell_height], lines, cell_height};
        }
        strayed_ = strayed_ || (number >= page::program && number < page::stored_caverns);
        return {&nowhere_, 0, 0};
    }

    Page page_to_read(u8 number) {
        strayed_ = strayed_ || number < page::working_attributes || number >= page::program;
        return page_to_write(number);
    }

    void write(Address address, u8 value) { page_to_write(page_of(address))[address] = value; }

    /// Whether the game has read memory outside both copies, or changed its own program or variables.
    bool strayed() const { return strayed_; }

    /// Colours the cells of a sprite: two across and `height` down.
    void colour(Address top_left, std::size_t height, u8 value) {
        const Cell first = wrapping_sub(top_left, attribute_address(0));
        const bool is_within_a_copy =
            first < reach && first % cell_count + height * columns <= cell_count + columns - 2;
        if (is_within_a_copy) {
            u8* const cells = &attribute(first);
            for (std::size_t row = 0; row < height; ++row) {
                cells[row * columns] = cells[row * columns + 1] = value;
            }
            return;
        }
        for (std::size_t row = 0; row < height; ++row) {
            write(wrap<u16>(top_left + row * columns), value);
            write(wrap<u16>(top_left + row * columns + 1), value);
        }
    }

    /// Adds a sprite to what is there, and says whether it touched any pixel. Follows 36852 with C = 1.
    bool blend(const Sprite& sprite, Address top_left);

    /// Replaces what is there. Follows 36852 with C = 0.
    void overwrite(const Sprite& sprite, Address top_left);

    /// Follows 37503.
    void draw_willy(const Sprite& sprite, std::size_t column, std::size_t top);

private:
    u8& left_byte(std::size_t column, std::size_t line);
    u8& right_byte(std::size_t column, std::size_t line);

    Screen& working_;
    Screen& lasting_;
    u8 nowhere_ = 0;
    bool strayed_ = false;
};

}  // namespace lockstep::manic_miner
