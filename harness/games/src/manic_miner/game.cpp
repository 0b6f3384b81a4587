// Manic Miner's fields and routines.
#include "manic_miner/game.hpp"

#include <bit>

#include "artists.hpp"
#include "core_game.hpp"
#include "core_space.hpp"
#include "formats/json_output.hpp"
#include "lockstep/manic_miner/routines.hpp"
#include "lockstep/manic_miner/step.hpp"
#include "manic_miner/binding.hpp"
#include "manic_miner/screen_fields.hpp"
#include "manic_miner/starts.hpp"
#include "manic_miner/world_arrays.hpp"

namespace lockstep::games::manic_miner {
namespace {

using core::State;
using Description = CoreGame<State, Cavern>;

constexpr Range any_column{0, core::columns - 1};

template <class T>
auto willy(T core::Willy::*member) {
    return [member](auto& state) -> auto& {
        return state.willy.*member;
    };
}

template <class T>
auto horizontal(std::size_t slot, T core::HorizontalPose::*member) {
    return [ slot, member ](auto& state) -> auto& {
        return state.horizontal[slot].*member;
    };
}

template <class T>
auto vertical(std::size_t slot, T core::VerticalPose::*member) {
    return [ slot, member ](auto& state) -> auto& {
        return state.vertical[slot].*member;
    };
}

void add_terrain_columns(Description& game) {
    using core::Willy;
    game.field({.name = "cell_x", .about = "column of Willy's top-left cell", .range = any_column},
               willy(&Willy::cell_x));
    game.field({.name = "cell_y",
                .about = "row of that cell; y / 8 until he crosses a side",
                .range = Range{0, core::last_row_in_scope}},
               willy(&Willy::cell_y));
    game.field({.name = "y", .about = "his top line, px", .range = Range{0, core::lines - 1}}, willy(&Willy::y));
    game.field({.name = "anim", .about = "his picture, and 2 px each within the cell"}, willy(&Willy::anim));
    game.field({.name = "facing", .about = "0 right, 1 left", .range = Range{0, 1}}, willy(&Willy::facing));
    game.field({.name = "moving", .about = "he steps the way he faces"}, willy(&Willy::moving));
    game.field({.name = "airborne", .about = "0 standing, 1 jumping, 2 and up falling (12 is fatal), 255 killed"},
               willy(&Willy::airborne));
    game.field({.name = "jump_counter", .about = "steps of the jump done, 0 to 18"}, willy(&Willy::jump_counter));
    game.derived({.name = "items_left", .about = "items not collected"},
                 [](const State& state) { return wrap<u8>(std::popcount(core::items_mask(state))); });
    game.field({.name = "items_mask", .about = "bit n: item n is not collected", .range = Range{0, 31}},
               core::items_mask,
               [](State& state, u8 mask, const Cavern& cavern) { core::set_items_mask(state, cavern, mask); });
    game.field({.name = "outcome", .about = "0 alive, 1 dead, 2 exited", .range = Range{0, 2}}, &State::outcome);
    game.derived({.name = "crumble_sum", .about = "sum of (cell + 1) * lines sunk, over the crumbling cells"},
                 [](const State& state, const Cavern& cavern) { return crumble_sum(state.lasting, cavern); });
    game.derived({.name = "attr_sum", .about = "sum of (cell + 1) * (attribute XOR the world's)"},
                 [](const State& state, const Cavern& cavern) { return attr_sum(state.lasting, cavern); });
}

void add_guardian_columns(Description& game) {
    using core::HorizontalPose;
    using core::VerticalPose;
    game.field({.name = "air", .about = "63 is full, 36 empty", .initial = most_air}, &State::air);
    game.field({.name = "clock", .about = "falls by 4 a frame, and takes one of air when it wraps"}, &State::clock);
    game.field({.name = "score", .about = "points", .range = Range{0, 999'999}}, &State::score);
    for (std::size_t slot = 0; slot < core::guardian_slots; ++slot) {
        game.field(
            {.name = guardian_field('h', slot, "x"), .about = "horizontal guardian's column", .range = any_column},
            horizontal(slot, &HorizontalPose::x));
        game.field({.name = guardian_field('h', slot, "frame"), .about = "0 to 3 going right, 7 to 4 going left"},
                   horizontal(slot, &HorizontalPose::frame));
    }
    for (std::size_t slot = 0; slot < core::guardian_slots; ++slot) {
        game.field({.name = guardian_field('v', slot, "x"), .about = "vertical guardian's or Skylab's column"},
                   vertical(slot, &VerticalPose::x));
        game.field({.name = guardian_field('v', slot, "y"), .about = "its top line, px"},
                   vertical(slot, &VerticalPose::y));
        game.field({.name = guardian_field('v', slot, "frame"), .about = "its picture"},
                   vertical(slot, &VerticalPose::frame));
        game.field({.name = guardian_field('v', slot, "dy"), .about = "its step, px a frame"},
                   vertical(slot, &VerticalPose::dy));
    }
    game.field(
        {.name = "special_state", .about = "Eugene: 0 down, 1 up. Kong Beast: 0 on his ledge, 1 falling, 2 gone"},
        &State::special_state);
    game.field({.name = "special_y", .about = "Eugene's or the Kong Beast's top line, px"}, &State::special_y);
    game.field(
        {.name = "switches", .about = "the Kong Beast's that are flipped: 1 left, 2 right", .range = Range{0, 3}},
        [](const State& state, const Cavern& cavern) { return core::switches(state, cavern); },
        [](State& state, u8 flipped, const Cavern& cavern) { core::set_switches(state, cavern, flipped); });
}

void add_hidden_fields(Description& game) {
    constexpr Role hidden = Role::hidden;
    for (std::size_t slot = 0; slot < core::guardian_slots; ++slot) {
        game.field({guardian_field('h', slot, "y"), "horizontal guardian's row", hidden, Range{0, core::rows - 1}},
                   horizontal(slot, &core::HorizontalPose::y));
    }
    game.field({"h1_end", "where guardian h1 turns left: 32 * (row % 8) + column", hidden},
               &State::second_guardian_end);
    game.field({"portal_open", "it opens in the frame of the last item", hidden}, &State::portal_open);
    game.field({"item_attributes", "each item's colours; 0 once collected", hidden, Range{0, 254}},
               &State::item_attributes);
    game.field(
        {"attributes", "the lasting attribute of cell 32 * row + column", hidden},
        [](auto& state) -> auto& { return state.lasting.attributes; });
    game.field(
        {"pixels", "the lasting pixels: two words a cell, four lines a word, top line highest", hidden},
        [](const State& state) { return pack_pixels(state.lasting); },
        [](State& state, const PackedPixels& packed) { unpack_pixels(packed, state.lasting); });
}

void add_move_willy(Description& game) {
    game.routine<core::Buttons>({.name = "move_willy",
                                 .original = "35515",
                                 .about = "Jumps or falls, crumbles the floor, reads the buttons and steps sideways",
                                 .exits = {std::string(death_exit)},
                                 .aim = aim_move_willy,
                                 .constrain = constrain_move_willy})
        .changes(
            {"cell_x", "cell_y", "y", "anim", "facing", "moving", "airborne", "jump_counter", "attributes", "pixels"})
        .ignores({"switches"})
        .argument({.name = "left", .about = "held"}, &core::Buttons::left)
        .argument({.name = "right", .about = "held"}, &core::Buttons::right)
        .argument({.name = "jump", .about = "held"}, &core::Buttons::jump)
        .runs([](State& state, const Cavern& cavern, core::Buttons& buttons) {
            core::Screen working = state.lasting;
            switch (core::move_willy(state, working, cavern, buttons)) {
                case core::Exit::returned: return Outcome{};
                case core::Exit::death: return Outcome{death_exit};
                default: return Outcome{exits::out_of_scope, "the game would use memory outside the cavern's"};
            }
        });
}

}  // namespace

Game describe() {
    Description game({.name = "manic-miner",
                      .title = "Manic Miner",
                      .follows = "recordings of the Bug-Byte release for the ZX Spectrum",
                      .buttons = {"left", "right", "jump"},
                      .read_world = read_cavern,
                      .write_world = write_cavern,
                      .generate_world = generate_cavern,
                      .complete_start = complete_start,
                      .place = place_willy,
                      .constrain = constrain_start,
                      .stub = stub_binding,
                      .recognise = recognise,
                      .world_arrays = world_arrays,
                      .search_space = manic_miner_space,
                      .artist = manic_miner_artist()});
    add_terrain_columns(game);
    game.game().has_column = [terrain_slots = game.game().fields.slots()](const World& world, const Field& field) {
        return field.slot < terrain_slots || !world.as<Cavern>().terrain_only;
    };
    add_guardian_columns(game);
    add_hidden_fields(game);
    add_move_willy(game);

    return game.finish({.original = "34574",
                        .about = "One pass of the main loop",
                        .exits = {std::string(death_exit), std::string(portal_exit)},
                        .cases = 50'000},
                       [](State& state, const Cavern& cavern, const Input& input, Why* /*why*/) {
                           const core::Status ended = core::step(state, cavern, buttons_of(input));
                           return outcome_of(ended, exit_for(state.outcome));
                       });
}

}  // namespace lockstep::games::manic_miner
