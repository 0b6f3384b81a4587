// The main loop, with the nasties, conveyor, items and portal that every cavern has.
#include "lockstep/manic_miner/step.hpp"

#include <algorithm>
#include <bit>

#include "manic_miner/frame.hpp"

namespace lockstep::manic_miner {
namespace {

/// Gives the background behind him white ink, which is how items and the light beam find him. Follows 37434.
Exit mark_and_draw_willy(Frame& frame) {
    Willy& willy = frame.state.willy;
    const Tiles& tiles = frame.world.tiles;
    // Nasties are looked for in three rows even when he fills only two, so one in the floor kills.
    for (std::size_t row = 0; row < 3; ++row) {
        const bool covered = row < 2 || !is_on_cell_boundary(willy);
        for (std::size_t column = 0; column < 2; ++column) {
            u8& attribute = frame.canvas.attribute(cell_of(willy) + row * columns + column);
            if (covered && attribute == tiles.background.attribute) {
                attribute |= white_ink;
            }
            if (is_nasty(tiles, attribute)) {  // Tested after the marking, so he can make his own nasty.
                return kill(willy);
            }
        }
    }
    const std::size_t sprite = (willy.facing == Facing::left ? 4U : 0U) + willy.anim % 4U;
    frame.canvas.draw_willy(frame.world.willy_sprites[sprite], willy.cell_x, willy.y);
    return Exit::returned;
}

/// Rolls lines 0 and 2 of the first cell opposite ways, and copies them along the belt. Follows 37125.
void animate_conveyor(Canvas& canvas, const Conveyor& conveyor) {
    const Address first = shifted(pixel_address(cell_at(conveyor.x, conveyor.y)),
                                  page::lasting_pixels - page::working_pixels + conveyor.pixel_page_shift);
    const int roll = conveyor.direction == ConveyorDirection::left ? 2 : -2;
    const Page upper_line = canvas.page_to_write(page_of(first));
    const Page lower_line = canvas.page_to_write(page_of(shifted(first, 2)));
    const u8 upper = std::rotl(upper_line[first], roll);
    const u8 lower = std::rotr(lower_line[first], roll);
    const std::size_t length = conveyor.length == 0 ? 256 : conveyor.length;
    for (std::size_t along = 0; along < length; ++along) {
        upper_line[first + along] = upper;
        lower_line[first + along] = lower;
    }
}

/// This wipes whatever was in the cell, Willy's pixels included.
void draw_item(Canvas& canvas, const CellPixels& pixels, Cell cell, int page_shift) {
    if (page_shift == 0) {
        std::copy(pixels.begin(), pixels.end(), pixels_of(canvas.working(), cell).begin());
        return;
    }
    for (std::size_t line = 0; line < cell_height; ++line) {
        canvas.write(shifted(pixel_address(cell, line), page_shift), pixels[line]);
    }
}

/// Magenta, green, cyan, yellow, and round again.
constexpr u8 next_item_colour(u8 attribute) {
    return wrap<u8>((attribute & ~white_ink) + 3 + attribute % 4);
}

/// An item is collected when its cell's ink is white, whoever made it so. Follows 36707.
void collect_or_draw_items(Frame& frame) {
    State& state = frame.state;
    for (std::size_t slot = 0; slot < item_slots; ++slot) {
        const auto& item = frame.world.items[slot];
        u8& attribute = state.item_attributes[slot];
        if (!item || attribute == 0) {
            attribute = 0;
            continue;
        }
        const Cell cell = cell_at(item->x, item->y);
        u8& shown =
            frame.canvas.page_to_read(page_of(shifted(attribute_address(cell), item->page_shift.attribute)))[cell];
        if ((shown & white_ink) == white_ink) {
            attribute = 0;
            score_a_hundred(state);
            continue;
        }
        attribute = next_item_colour(attribute);
        shown = attribute;
        draw_item(frame.canvas, frame.world.item_pixels, cell, item->page_shift.pixels);
    }
    state.portal_open = state.portal_open || items_mask(state) == 0;
}

/// Follows 34671.
Exit run_cavern_specials(Frame& frame) {
    const u8 number = frame.world.cavern_number;
    if (number == cavern::eugene) {
        return run_eugene(frame);
    }
    if (number == cavern::skylabs) {
        return run_skylabs(frame);
    }
    if (number >= cavern::first_with_vertical_guardians) {
        if (const Exit exit = run_vertical_guardians(frame); exit != Exit::returned) {
            return exit;
        }
    }
    if (cavern::has_kong_beast(number)) {
        return run_kong_beast(frame);
    }
    return number == cavern::light_beam ? run_light_beam(frame) : Exit::returned;
}

/// His top-left cell must be the portal's, in any state of motion. Follows 36805.
void enter_or_draw_portal(Frame& frame) {
    State& state = frame.state;
    const Placed& portal = frame.world.portal;
    const Cell cell = cell_at(portal.x, portal.y);
    const Address address = shifted(attribute_address(cell), portal.page_shift.attribute);
    if (state.portal_open && attribute_address(cell_of(state.willy)) == address) {
        state.outcome = Outcome::exited;
        return;
    }
    // It is drawn last, so only what lands outside the working copy can matter.
    frame.canvas.colour(address, 2, wrap<u8>(portal.attribute % 128 + (state.portal_open ? 128 : 0)));
    if (frame.world.portal_pixel_address || cell / columns == rows - 1) {
        frame.canvas.overwrite(frame.world.portal_sprite,
                               frame.world.portal_pixel_address.value_or(pixel_address(cell)));
    }
}

/// A death skips all that follows it: later guardians stand still, and no item is collected.
Exit play(Frame& frame, Buttons buttons) {
    move_horizontal_guardians(frame.state, frame.world);
    if (const Exit exit = move_willy(frame.state, frame.canvas.working(), frame.world, buttons);
        exit != Exit::returned) {
        return exit;
    }
    if (const Exit exit = mark_and_draw_willy(frame); exit != Exit::returned) {
        return exit;
    }
    if (const Exit exit = draw_horizontal_guardians(frame); exit != Exit::returned) {
        return exit;
    }
    animate_conveyor(frame.canvas, frame.world.conveyor);
    collect_or_draw_items(frame);
    if (const Exit exit = run_cavern_specials(frame); exit != Exit::returned) {
        return exit;
    }
    enter_or_draw_portal(frame);
    return Exit::returned;
}

}  // namespace

/// Follows 34574.
Status step(State& state, const World& world, Buttons buttons) {
    if (state.outcome != Outcome::alive) {
        return Status::ok;
    }
    Screen working = state.lasting;
    Frame frame{state, world, {working, state.lasting}};
    if (play(frame, buttons) == Exit::out_of_scope || frame.canvas.strayed()) {
        return {.exit = Status::out_of_scope, .cause = "the game would use memory outside the cavern's"};
    }
    // A fall that goes on for ever kills too, when its counter reaches the same value.
    if (state.outcome == Outcome::alive && (!breathe(state) || state.willy.airborne == airborne::killed)) {
        state.outcome = Outcome::dead;
    }
    return Status::ok;
}

u8 items_mask(const State& state) {
    unsigned mask = 0;
    for (std::size_t slot = 0; slot < item_slots; ++slot) {
        mask |= state.item_attributes[slot] != 0 ? 1U << slot : 0U;
    }
    return wrap<u8>(mask);
}

void set_items_mask(State& state, const World& world, u8 mask) {
    for (std::size_t slot = 0; slot < item_slots; ++slot) {
        u8& attribute = state.item_attributes[slot];
        if (!world.items[slot] || !bit_is_set(mask, static_cast<int>(slot))) {
            attribute = 0;
        } else if (attribute == 0) {
            attribute = world.items[slot]->attribute;
        }
    }
}

}  // namespace lockstep::manic_miner
