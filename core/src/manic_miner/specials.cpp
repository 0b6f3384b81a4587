// What only one or two caverns have: Eugene, the Kong Beast and the light beam. Their places are fixed in the code.
#include <algorithm>
#include <array>

#include "lockstep/manic_miner/step.hpp"
#include "manic_miner/frame.hpp"

namespace lockstep::manic_miner {
namespace {

constexpr std::size_t middle_column = 15;

namespace kong {
constexpr u8 on_ledge = 0;
constexpr u8 falling = 1;
constexpr u8 gone = 2;
constexpr u8 end_of_fall = 100;
constexpr u8 green = 68;
constexpr u8 yellow = 6;

constexpr std::array switch_cells{cell_at(6, 0), cell_at(18, 0)};
constexpr Cell left_switch = switch_cells[0];
constexpr Cell right_switch = switch_cells[1];
constexpr std::size_t lever_line = 5;
constexpr u8 unflipped_lever = 16;
constexpr std::array<u8, 3> flipped_lever{8, 6, 6};

constexpr Cell upper_wall = cell_at(17, 11);
constexpr Cell lower_wall = cell_at(17, 12);
constexpr Cell past_wall = cell_at(18, 11);
constexpr std::array ledge{cell_at(15, 2), cell_at(16, 2)};
}  // namespace kong

template <typename AnyScreen>
auto lever_of(AnyScreen& screen, Cell cell) {
    return pixels_of(screen, cell).template subspan<kong::lever_line>();
}

/// A switch is at rest while its lever still looks like the extra tile's. Says whether it flipped. Follows 37403.
bool touch_switch(Frame& frame, Cell cell) {
    const Cell willy = cell_of(frame.state.willy);
    const auto lever = lever_of(frame.state.lasting, cell);
    if ((willy != cell && willy != cell - 1) || lever.front() != frame.world.tiles.extra.pixels[kong::lever_line]) {
        return false;
    }
    std::copy(kong::flipped_lever.begin(), kong::flipped_lever.end(), lever.begin());
    return true;
}

/// The wall opens from its middle, a line a frame each way, and blocks Willy until all of it is blank. Follows 37193.
void open_wall(State& state, u8 background) {
    Screen& screen = state.lasting;
    if (screen.attributes[kong::upper_wall] == 0) {  // Not `background`: the code takes that to be black.
        return;
    }
    const auto upper = pixels_of(screen, kong::upper_wall);
    for (std::size_t from_middle = 0; from_middle < cell_height; ++from_middle) {
        if (u8& line = upper[cell_height - 1 - from_middle]; line != 0) {
            line = 0;
            pixels_of(screen, kong::lower_wall)[from_middle] = 0;
            return;
        }
    }
    screen.attributes[kong::upper_wall] = background;
    screen.attributes[kong::lower_wall] = background;
    state.second_guardian_end = wrap<u8>(kong::past_wall);
}

/// Follows 37246.
void remove_ledge(State& state, u8 background) {
    state.special_state = kong::falling;
    state.special_y = 0;
    for (const Cell cell : kong::ledge) {
        state.lasting.attributes[cell] = background;
        const auto pixels = pixels_of(state.lasting, cell);
        std::fill(pixels.begin(), pixels.end(), 0);
    }
}

/// He changes picture every eight frames.
const Sprite& kong_sprite(const Frame& frame, std::size_t first) {
    return frame.world.guardian_sprites[first + (bit_is_set(frame.state.clock, 5) ? 1 : 0)];
}

/// Follows 37369.
Exit draw_kong_on_ledge(Frame& frame) {
    if (frame.canvas.blend(kong_sprite(frame, 0), line_address(middle_column, 0))) {
        return kill(frame.state.willy);
    }
    frame.canvas.colour(attribute_address(cell_at(middle_column, 0)), 2, kong::green);
    return Exit::returned;
}

/// A falling Kong Beast is harmless. Follows 37283.
Exit drop_kong(Frame& frame) {
    State& state = frame.state;
    if (state.special_y == kong::end_of_fall) {
        state.special_state = kong::gone;
        return Exit::returned;
    }
    state.special_y = wrapping_add(state.special_y, 4);
    if (state.special_y >= lines) {
        return Exit::out_of_scope;
    }
    frame.canvas.overwrite(kong_sprite(frame, 2), line_address(middle_column, state.special_y));
    score_a_hundred(state);
    colour_tall_sprite(frame, middle_column, state.special_y, kong::yellow);
    return Exit::returned;
}

}  // namespace

/// Once the last item is gone he only goes down, to sit on the portal. Follows 36344.
Exit run_eugene(Frame& frame) {
    constexpr u8 bottom = 88;
    State& state = frame.state;
    const bool items_remain = items_mask(state) != 0;
    const bool rising = items_remain && state.special_state != 0;
    const u8 y = wrapping_add(state.special_y, rising ? -1 : 1);
    if (y == (rising ? 0 : bottom)) {
        state.special_state ^= 1U;
    } else {
        state.special_y = y;
    }
    if (frame.canvas.blend(frame.world.eugene_sprite, line_address(middle_column, state.special_y))) {
        return kill(state.willy);
    }
    colour_tall_sprite(frame, middle_column, state.special_y, items_remain ? white_ink : wrap<u8>(state.clock / 4 % 8));
    return Exit::returned;
}

/// Follows 37173.
Exit run_kong_beast(Frame& frame) {
    State& state = frame.state;
    touch_switch(frame, kong::left_switch);
    if (state.special_state == kong::gone) {
        return Exit::returned;
    }
    // The right switch does nothing until the left one is flipped.
    if (lever_of(state.lasting, kong::left_switch).front() == kong::unflipped_lever) {
        return draw_kong_on_ledge(frame);
    }
    const u8 background = frame.world.tiles.background.attribute;
    open_wall(state, background);
    if (touch_switch(frame, kong::right_switch)) {
        remove_ledge(state, background);
    }
    return state.special_state == kong::on_ledge ? draw_kong_on_ledge(frame) : drop_kong(frame);
}

/// The beam goes down until floor or wall stops it. Anything else turns it between down and left. Follows 36211.
Exit run_light_beam(Frame& frame) {
    constexpr u8 willy_on_green = 39;  // It knows him only by his colour in that cavern.
    constexpr u8 lit = 119;
    const Tiles& tiles = frame.world.tiles;
    bool down = true;
    for (Cell cell = cell_at(23, 0); cell < Canvas::reach; cell = down ? cell + columns : cell - 1) {
        u8& attribute = frame.canvas.attribute(cell);
        if (attribute == tiles.floor.attribute || attribute == tiles.wall.attribute) {
            return Exit::returned;
        }
        if (attribute == willy_on_green) {
            // Running out goes unnoticed here, so the beam can carry the clock past the tick that would kill him.
            for (int breath = 0; breath < 4; ++breath) {
                breathe(frame.state);
            }
        } else if (attribute != tiles.background.attribute) {
            down = !down;
        }
        attribute = lit;
    }
    return Exit::out_of_scope;
}

u8 switches(const State& state, const World& world) {
    if (!cavern::has_kong_beast(world.cavern_number)) {
        return 0;
    }
    const auto is_flipped = [&](Cell cell) {
        return std::equal(kong::flipped_lever.begin(), kong::flipped_lever.end(),
                          lever_of(state.lasting, cell).begin());
    };
    return wrap<u8>((is_flipped(kong::left_switch) ? 1 : 0) | (is_flipped(kong::right_switch) ? 2 : 0));
}

void set_switches(State& state, const World& world, u8 flipped) {
    if (!cavern::has_kong_beast(world.cavern_number)) {
        return;
    }
    const int changed = switches(state, world) ^ flipped;
    int bit = 0;
    for (const Cell cell : kong::switch_cells) {
        if (bit_is_set(changed, bit)) {
            const CellPixels at_rest = pixels_for(world, world.attributes[cell]);
            const u8* const lever = bit_is_set(flipped, bit) ? kong::flipped_lever.data() : &at_rest[kong::lever_line];
            std::copy_n(lever, kong::flipped_lever.size(), lever_of(state.lasting, cell).begin());
        }
        ++bit;
    }
}

}  // namespace lockstep::manic_miner
