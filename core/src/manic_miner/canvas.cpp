#include "manic_miner/canvas.hpp"

#include <algorithm>
#include <tuple>

namespace lockstep::manic_miner {
namespace {

constexpr std::size_t sprite_height = std::tuple_size_v<Sprite>;

constexpr u8 left_half(u16 line) {
    return wrap<u8>(line >> 8);
}

constexpr u8 right_half(u16 line) {
    return wrap<u8>(line);
}

constexpr bool is_on_screen(std::size_t column, std::size_t top) {
    return column + 1 < columns && top + sprite_height <= lines;
}

/// The usual case, in a form that compiles to a few vector instructions.
bool blend_on_screen(Screen& screen, const Sprite& sprite, std::size_t column, std::size_t top) {
    const Sprite ink = sprite;  // A copy cannot overlap the screen.
    u8* const left = &screen.pixels[column * lines + top];
    u8* const right = left + lines;
    u8 touched = 0;
    for (std::size_t line = 0; line < sprite_height; ++line) {
        touched |= wrap<u8>((left[line] & left_half(ink[line])) | (right[line] & right_half(ink[line])));
        left[line] |= left_half(ink[line]);
        right[line] |= right_half(ink[line]);
    }
    return touched != 0;
}

constexpr Address line_below(Address address) {
    if (page_of(address) % cell_height != cell_height - 1) {
        return shifted(address, 1);
    }
    const bool leaves_half = wrap<u8>(address) >= cells_in_half - columns;
    return shifted(wrapping_add(address, columns), leaves_half ? 0 : 1 - int{cell_height});
}

bool blend_byte(u8& screen, u8 ink) {
    if ((screen & ink) != 0) {
        return true;
    }
    screen |= ink;
    return false;
}

}  // namespace

u8& Canvas::left_byte(std::size_t column, std::size_t line) {
    return (line < lines ? working_ : lasting_).pixels[column * lines + line % lines];
}

u8& Canvas::right_byte(std::size_t column, std::size_t line) {
    const Cell cell = advance_in_half(cell_at(column, line / cell_height), 1);
    return pixels_of(line < lines ? working_ : lasting_, cell)[line % cell_height];
}

bool Canvas::blend(const Sprite& sprite, Address top_left) {
    const std::size_t pages_down = wrapping_sub(page_of(top_left), page::working_pixels);
    const std::size_t top =
        pages_down / cell_height * (lines / 2) + wrap<u8>(top_left) / columns * cell_height + pages_down % cell_height;
    if (is_on_screen(top_left % columns, top)) {
        return blend_on_screen(working_, sprite, top_left % columns, top);
    }
    // Drawing stops at the first touch, which shows in what is left in the lasting copy.
    Address left = top_left;
    for (const u16 line : sprite) {
        const Page bytes = page_to_read(page_of(left));
        if (blend_byte(bytes[left], left_half(line)) || blend_byte(bytes[left + 1U], right_half(line))) {
            return true;
        }
        left = line_below(left);
    }
    return false;
}

void Canvas::overwrite(const Sprite& sprite, Address top_left) {
    Address left = top_left;
    for (const u16 line : sprite) {
        const Page bytes = page_to_write(page_of(left));
        bytes[left] = left_half(line);
        bytes[left + 1U] = right_half(line);
        left = line_below(left);
    }
}

void Canvas::draw_willy(const Sprite& sprite, std::size_t column, std::size_t top) {
    if (is_on_screen(column, top)) {
        blend_on_screen(working_, sprite, column, top);
        return;
    }
    // His lines are looked up in a table. Those past its end land outside both copies of the screen.
    for (std::size_t line = top; line < std::min(top + sprite_height, lines); ++line) {
        left_byte(column, line) |= left_half(sprite[line - top]);

        // Unlike a guardian's, his right half carries into the address's high byte. From the last cell of a half
        // that is the next line of the half's first cell, and after line 7 the next half.
        const Cell cell = cell_at(column, line / cell_height);
        const std::size_t half_top = line - line % (lines / 2);
        const std::size_t next_line = line % cell_height + 1;
        u8& right = (cell + 1) % cells_in_half != 0
                        ? right_byte(column, line)
                        : left_byte(0, half_top + (next_line < cell_height ? next_line : lines / 2));
        right |= right_half(sprite[line - top]);
    }
}

}  // namespace lockstep::manic_miner
