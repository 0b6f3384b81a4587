// Willy's movement.
#include <algorithm>

#include "manic_miner/frame.hpp"

namespace lockstep::manic_miner {
namespace {

constexpr u8 jump_length = 18;
constexpr int fall_speed = 4;
constexpr u8 last_anim = 3;

void put_in_cell(Willy& willy, Cell cell) {
    willy.cell_x = wrap<u8>(cell % columns);
    willy.cell_y = wrap<u8>(cell / columns);
}

/// y wraps from the bottom of the screen to the top. Only here is his cell's row brought in line with y, after a walk
/// across a side has moved it. Follows 35714.
void move_to_line(Willy& willy, int y) {
    willy.y = wrap<u8>(y) % lines;
    willy.cell_y = wrap<u8>(willy.y / cell_height);
}

bool is_wall(Frame& frame, Cell cell) {
    return frame.canvas.attribute(cell) == frame.world.tiles.wall.attribute;
}

/// There is no counter: the cell's pixels sink a line, and it goes once its bottom line is blank. The working copy
/// keeps it, so it still holds him for this frame. Follows 35770.
void crumble(Frame& frame, Cell cell) {
    const bool below_screen = cell >= cell_count;
    // Below the screen both addresses go astray: pixels in the bottom half sink, and the background's attribute is
    // written into the working pixels. So a cell that is trodden from there never goes.
    const auto pixels = pixels_of(frame.state.lasting, below_screen ? cells_in_half + cell % cells_in_half : cell);
    std::shift_right(pixels.begin(), pixels.end(), 1);
    pixels.front() = 0;
    if (pixels.back() != 0) {
        return;
    }
    const u8 background = frame.world.tiles.background.attribute;
    if (below_screen) {
        pixels_of(frame.canvas.working(), cell % cells_in_half)[(cell - cell_count) / cells_in_half] = background;
    } else {
        frame.state.lasting.attributes[cell] = background;
    }
}

constexpr Cell under_left_foot(const Willy& willy) {
    return cell_of(willy) + 2 * columns;
}

/// Anything but background is floor, yet a nasty under either foot cancels it. Follows 35600.
bool tread_on_floor(Frame& frame) {
    const Tiles& tiles = frame.world.tiles;
    if (!is_on_cell_boundary(frame.state.willy)) {
        return false;
    }
    const Cell left = under_left_foot(frame.state.willy);
    bool held = false;
    for (const Cell cell : {left, left + 1}) {
        const u8 attribute = frame.canvas.attribute(cell);
        if (attribute == tiles.crumbling.attribute) {
            crumble(frame, cell);
        }
        if (is_nasty(tiles, attribute)) {
            return false;
        }
        held = held || attribute != tiles.background.attribute;
    }
    return held;
}

/// A conveyor is nothing but a held key, which is why he can stall on one or walk against it. Follows 35819.
Buttons with_conveyor(Frame& frame, Buttons buttons) {
    const Cell left = under_left_foot(frame.state.willy);
    const u8 conveyor = frame.world.tiles.conveyor.attribute;
    if (frame.canvas.attribute(left) == conveyor || frame.canvas.attribute(left + 1) == conveyor) {
        // The direction becomes bits of the keyboard, where left and right alternate.
        const u8 keys = wrapping_sub(u8{2}, static_cast<u8>(frame.world.conveyor.direction));
        buttons.left = buttons.left || (keys & 0b101010U) != 0;
        buttons.right = buttons.right || (keys & 0b010101U) != 0;
    }
    return buttons;
}

/// Turning round costs a frame, and both directions together change nothing. Follows 35892 and its table at 33800.
void steer(Willy& willy, Buttons buttons) {
    if (buttons.left != buttons.right) {
        const Facing wanted = buttons.left ? Facing::left : Facing::right;
        willy.moving = willy.facing == wanted;
        willy.facing = wanted;
    } else if (!buttons.left) {
        willy.moving = false;
    }
    if (buttons.jump) {
        willy.airborne = airborne::jumping;
        willy.jump_counter = 0;
    }
}

/// Most steps only change his picture; every fourth crosses into a new cell, and only a wall stops that. Follows 35971.
Exit step_sideways(Frame& frame) {
    Willy& willy = frame.state.willy;
    if (!willy.moving) {
        return Exit::returned;
    }
    const bool left = willy.facing == Facing::left;
    if (willy.anim != (left ? 0 : last_anim)) {
        willy.anim = wrapping_add(willy.anim, left ? -1 : 1);
        return Exit::returned;
    }

    // The row under his feet counts only between boundaries, so the last step of a jump can take him into a wall.
    const Cell cell = cell_of(willy);
    const Cell by_legs = left ? cell + columns - 1 : cell + columns + 2;
    if (is_wall(frame, by_legs) || (!is_on_cell_boundary(willy) && is_wall(frame, by_legs + columns))) {
        return Exit::returned;
    }
    if (by_legs < columns) {
        return Exit::out_of_scope;  // The cell by his head lies before the screen, in memory that is not the game's.
    }
    if (is_wall(frame, by_legs - columns)) {
        return Exit::returned;
    }
    put_in_cell(willy, left ? cell - 1 : cell + 1);
    willy.anim = left ? last_anim : 0;
    return willy.cell_y <= last_row_in_scope ? Exit::returned : Exit::out_of_scope;
}

/// The buttons are read only here, so a landing can start the next jump in the same frame. Follows 35805.
Exit stand(Frame& frame, Buttons buttons) {
    Willy& willy = frame.state.willy;
    if (willy.airborne >= airborne::fatal) {
        return kill(willy);
    }
    willy.airborne = airborne::standing;
    steer(willy, with_conveyor(frame, buttons));
    return step_sideways(frame);
}

/// He hangs for a frame, and then drops straight down. Follows 35673.
void fall(Willy& willy) {
    willy.moving = false;
    if (willy.airborne == airborne::standing) {
        willy.airborne = airborne::falling;
        return;
    }
    willy.airborne = wrapping_add(willy.airborne, 1);
    move_to_line(willy, willy.y + fall_speed);
}

/// Follows 35522.
Exit continue_jump(Frame& frame, Buttons buttons) {
    Willy& willy = frame.state.willy;
    move_to_line(willy, willy.y + willy.jump_counter / 2 - 4);

    // Only his top two cells are tested, on the way down too. The bump puts him in the row below. Follows 35746.
    if (is_wall(frame, cell_of(willy)) || is_wall(frame, cell_of(willy) + 1)) {
        move_to_line(willy, (willy.cell_y + 1) * int{cell_height});
        willy.airborne = airborne::falling;
        willy.moving = false;
        return Exit::returned;
    }

    willy.jump_counter = wrapping_add(willy.jump_counter, 1);
    if (willy.jump_counter == jump_length) {
        willy.airborne = airborne::jump_ended;  // As if he had fallen two cells already. He stays `moving`.
        return Exit::returned;
    }
    // These are the steps that bring him down to two cells and to one cell above the take-off.
    const bool may_land = willy.jump_counter == 13 || willy.jump_counter == 16;
    return may_land && tread_on_floor(frame) ? stand(frame, buttons) : step_sideways(frame);
}

}  // namespace

Exit move_willy(State& state, Screen& working, const World& world, Buttons buttons) {
    Willy& willy = state.willy;
    if (willy.cell_x >= columns || willy.cell_y > last_row_in_scope || willy.y >= lines) {
        return Exit::out_of_scope;
    }
    Frame frame{state, world, {working, state.lasting}};
    if (willy.airborne == airborne::jumping) {
        return continue_jump(frame, buttons);
    }
    if (tread_on_floor(frame)) {
        return stand(frame, buttons);
    }
    fall(willy);
    return Exit::returned;
}

}  // namespace lockstep::manic_miner
