#include <bit>

#include "manic_miner/game.hpp"

namespace lockstep::games::manic_miner {
namespace {

using port::State;

constexpr const State& any_state = Description::state;
constexpr Range any_column{0, port::columns - 1};

void add_terrain_columns(Description& core) {
    core.field({.name = "cell_x", .about = "column of Willy's top-left cell", .range = any_column},
               any_state.willy.cell_x);
    core.field({.name = "cell_y",
                .about = "row of that cell; y / 8 until he crosses a side",
                .range = Range{0, port::last_row_in_scope}},
               any_state.willy.cell_y);
    core.field({.name = "y", .about = "his top line, px", .range = Range{0, port::lines - 1}}, any_state.willy.y);
    core.field({.name = "anim", .about = "his picture, and 2 px each within the cell"}, any_state.willy.anim);
    core.field({.name = "facing", .about = "0 right, 1 left", .range = Range{0, 1}}, any_state.willy.facing);
    core.field({.name = "moving", .about = "he steps the way he faces"}, any_state.willy.moving);
    core.field({.name = "airborne", .about = "0 standing, 1 jumping, 2 and up falling (12 is fatal), 255 killed"},
               any_state.willy.airborne);
    core.field({.name = "jump_counter", .about = "steps of the jump done, 0 to 18"}, any_state.willy.jump_counter);
    core.derived(
        {.name = "items_left", .about = "items not collected"},
        [](const State& state, const Cavern& /*cavern*/) { return wrap<u8>(std::popcount(port::items_mask(state))); });
    core.field(
        {.name = "items_mask", .about = "bit n: item n is not collected", .range = Range{0, 31}},
        [](const State& state, const Cavern& /*cavern*/) { return port::items_mask(state); },
        [](State& state, const Cavern& cavern, u8 mask) { port::set_items_mask(state, cavern, mask); });
    core.field({.name = "outcome", .about = "0 alive, 1 dead, 2 exited", .range = Range{0, 2}}, any_state.outcome);
    core.derived({.name = "crumble_sum", .about = "sum of (cell + 1) * lines sunk, over the crumbling cells"},
                 [](const State& state, const Cavern& cavern) { return crumble_sum(state.lasting, cavern); });
    core.derived({.name = "attr_sum", .about = "sum of (cell + 1) * (attribute XOR the world's)"},
                 [](const State& state, const Cavern& cavern) { return attr_sum(state.lasting, cavern); });
}

void add_guardian_columns(Description& core) {
    core.field({.name = "air", .about = "63 is full, 36 empty", .initial = most_air}, any_state.air);
    core.field({.name = "clock", .about = "falls by 4 a frame, and takes one of air when it wraps"}, any_state.clock);
    core.field({.name = "score", .about = "points", .range = Range{0, 999'999}}, any_state.score);
    for (std::size_t slot = 0; slot < port::guardian_slots; ++slot) {
        core.field(
            {.name = guardian_field('h', slot, "x"), .about = "horizontal guardian's column", .range = any_column},
            any_state.horizontal[slot].x);
        core.field({.name = guardian_field('h', slot, "frame"), .about = "0 to 3 going right, 7 to 4 going left"},
                   any_state.horizontal[slot].frame);
    }
    for (std::size_t slot = 0; slot < port::guardian_slots; ++slot) {
        core.field({.name = guardian_field('v', slot, "x"), .about = "vertical guardian's or Skylab's column"},
                   any_state.vertical[slot].x);
        core.field({.name = guardian_field('v', slot, "y"), .about = "its top line, px"}, any_state.vertical[slot].y);
        core.field({.name = guardian_field('v', slot, "frame"), .about = "its picture"},
                   any_state.vertical[slot].frame);
        core.field({.name = guardian_field('v', slot, "dy"), .about = "its step, px a frame"},
                   any_state.vertical[slot].dy);
    }
    core.field(
        {.name = "special_state", .about = "Eugene: 0 down, 1 up. Kong Beast: 0 on his ledge, 1 falling, 2 gone"},
        any_state.special_state);
    core.field({.name = "special_y", .about = "Eugene's or the Kong Beast's top line, px"}, any_state.special_y);
    core.field(
        {.name = "switches", .about = "the Kong Beast's that are flipped: 1 left, 2 right", .range = Range{0, 3}},
        [](const State& state, const Cavern& cavern) { return port::switches(state, cavern); },
        [](State& state, const Cavern& cavern, u8 flipped) { port::set_switches(state, cavern, flipped); });
}

void add_hidden_fields(Description& core) {
    constexpr Role hidden = Role::hidden;
    for (std::size_t slot = 0; slot < port::guardian_slots; ++slot) {
        core.field({guardian_field('h', slot, "y"), "horizontal guardian's row", hidden, Range{0, port::rows - 1}},
                   any_state.horizontal[slot].y);
    }
    core.field({"h1_end", "where guardian h1 turns left: 32 * (row % 8) + column", hidden},
               any_state.second_guardian_end);
    core.field({"portal_open", "it opens in the frame of the last item", hidden}, any_state.portal_open);
    core.field({"item_attributes", "each item's colours; 0 once collected", hidden, Range{0, 254}},
               any_state.item_attributes);
    core.field({"attributes", "the lasting attribute of cell 32 * row + column", hidden}, any_state.lasting.attributes);
    core.field(
        {"pixels", "the lasting pixels: two words a cell, four lines a word, top line highest", hidden},
        [](const State& state, const Cavern& /*cavern*/) { return pack_pixels(state.lasting); },
        [](State& state, const Cavern& /*cavern*/, const PackedPixels& packed) {
            unpack_pixels(packed, state.lasting);
        });
}

}  // namespace

void add_fields(Description& core) {
    add_terrain_columns(core);
    core.game().has_column = [terrain_slots = core.game().fields.slots()](const World& world, const Field& field) {
        return field.slot < terrain_slots || !world.as<Cavern>().terrain_only;
    };
    add_guardian_columns(core);
    add_hidden_fields(core);
}

}  // namespace lockstep::games::manic_miner
