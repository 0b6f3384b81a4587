#include <algorithm>

#include "manic_miner/game.hpp"

namespace lockstep::games::manic_miner {
namespace {

/// Calls `visit(field, value on entering the cavern, whether the cavern has that guardian)`.
template <class Visit>
void for_each_guardian_field(const Cavern& cavern, Visit visit) {
    for (std::size_t slot = 0; slot < port::guardian_slots; ++slot) {
        const auto& horizontal = cavern.horizontal_guardians[slot];
        const port::HorizontalPose across = horizontal ? horizontal->start : port::HorizontalPose{};
        visit(guardian_field('h', slot, "x"), across.x, horizontal.has_value());
        visit(guardian_field('h', slot, "y"), across.y, horizontal.has_value());
        visit(guardian_field('h', slot, "frame"), across.frame, horizontal.has_value());

        const auto& vertical = cavern.vertical_guardians[slot];
        const port::VerticalPose down = vertical ? vertical->start : port::VerticalPose{};
        visit(guardian_field('v', slot, "x"), down.x, vertical.has_value());
        visit(guardian_field('v', slot, "y"), down.y, vertical.has_value());
        visit(guardian_field('v', slot, "frame"), down.frame, vertical.has_value());
        visit(guardian_field('v', slot, "dy"), down.dy, vertical.has_value());
    }
}

Value all_items(const Cavern& cavern) {
    port::State state;
    port::set_items_mask(state, cavern, 0xFF);
    return port::items_mask(state);
}

/// `items_mask` and `switches` show parts of hidden fields. Each pair is made to agree: the column leads if it is
/// given, and otherwise follows.
void reconcile(const Cavern& cavern, StateView view, bool mask_given, bool switches_given) {
    port::State state{.lasting = screen_of(view.array("attributes"), view.array("pixels"))};
    std::ranges::transform(view.array("item_attributes"), state.item_attributes.begin(),
                           [](Value value) { return wrap<u8>(value); });
    port::set_items_mask(state, cavern, mask_given ? wrap<u8>(view["items_mask"]) : port::items_mask(state));
    if (switches_given) {
        port::set_switches(state, cavern, wrap<u8>(view["switches"]));
    }
    view["items_mask"] = port::items_mask(state);
    view["switches"] = port::switches(state, cavern);
    std::ranges::copy(state.item_attributes, view.array("item_attributes").begin());
    put_screen(state.lasting, view.array("attributes"), view.array("pixels"));
}

void refuse_what_is_not_there(const Cavern& cavern, const Start& start) {
    const StateView state = start.state;
    for_each_guardian_field(cavern, [&](const std::string& name, Value /*on_entry*/, bool present) {
        if (!present && state[name] != 0) {
            start.refuse(name, "the world has no guardian in that slot");
        }
    });
    if (start.gives("items_mask") && (state["items_mask"] & ~all_items(cavern)) != 0) {
        start.refuse("items_mask", "the world's items make a mask of only " + std::to_string(all_items(cavern)));
    }
    if (state["switches"] != 0 && !port::cavern::has_kong_beast(cavern.cavern_number)) {
        start.refuse("switches", "only caverns 7 and 11 have switches");
    }
    if (state["special_state"] > 1 && cavern.special_state <= 1 && cavern.cavern_number == port::cavern::eugene) {
        start.refuse("special_state", "expected 0 or 1 for Eugene");
    }
}

/// Ports need not handle values that only a mod has, unless the world is such a mod.
void keep_usual(Value& value, Value on_entry, Range usual) {
    if (usual.contains(on_entry) && !usual.contains(value)) {
        value = usual.low + value % (usual.high - usual.low + 1);
    }
}

void keep_guardians_usual(const Cavern& cavern, StateView state) {
    // Any other vertical guardian goes on from frame 7 to 8.
    const Range vertical_frames{0, cavern.cavern_number == port::cavern::skylabs ? 7 : 6};
    for (std::size_t slot = 0; slot < port::guardian_slots; ++slot) {
        if (const auto& guardian = cavern.horizontal_guardians[slot]) {
            keep_usual(state[guardian_field('h', slot, "frame")], guardian->start.frame, {0, 7});
        }
        if (const auto& guardian = cavern.vertical_guardians[slot]) {
            keep_usual(state[guardian_field('v', slot, "frame")], guardian->start.frame, vertical_frames);
            keep_usual(state[guardian_field('v', slot, "x")], guardian->start.x, {0, port::columns - 1});
        }
    }
    keep_usual(state["special_state"], cavern.special_state, {0, cavern.cavern_number == port::cavern::eugene ? 1 : 2});
}

void put_willy(StateView state, std::size_t cell) {
    state["cell_x"] = static_cast<Value>(cell % port::columns);
    state["cell_y"] = static_cast<Value>(cell / port::columns);
    state["y"] = 8 * state["cell_y"];
}

/// A cell where he has room and a floor, if a few tries find one.
std::size_t find_footing(const Cavern& cavern, Random& random) {
    const auto is_empty = [&](std::size_t cell) {
        return cavern.attributes[cell % port::cell_count] == cavern.tiles.background.attribute;
    };
    std::size_t cell = 0;
    for (int tries = 0; tries < 40; ++tries) {
        cell = random.below(port::cell_count);
        if (is_empty(cell) && is_empty(cell + 1) && is_empty(cell + 32) && is_empty(cell + 33) &&
            !is_empty(cell + 64)) {
            break;
        }
    }
    return cell;
}

}  // namespace

std::string guardian_field(char kind, std::size_t slot, std::string_view part) {
    return std::string{kind, static_cast<char>('0' + slot), '_'}.append(part);
}

void complete_start(const World& world, const Start& start) {
    const auto& cavern = world.as<Cavern>();
    const StateView state = start.state;
    const port::State entry = port::start(cavern);
    const auto by_default = [&](std::string_view name, Value value) {
        if (!start.gives(name)) {
            state[name] = value;
        }
    };
    const auto all_by_default = [&](std::string_view name, const auto& values) {
        if (!start.gives(name)) {
            std::ranges::copy(values, state.array(name).begin());
        }
    };

    by_default("cell_x", entry.willy.cell_x);
    by_default("y", entry.willy.y);
    by_default("cell_y", start.gives("y") ? state["y"] / 8 : entry.willy.cell_y);
    by_default("anim", entry.willy.anim);
    by_default("facing", static_cast<Value>(entry.willy.facing));
    by_default("moving", entry.willy.moving ? 1 : 0);
    by_default("airborne", entry.willy.airborne);
    by_default("jump_counter", entry.willy.jump_counter);
    by_default("special_state", entry.special_state);
    by_default("special_y", entry.special_y);
    by_default("air", entry.air);
    by_default("clock", entry.clock);
    by_default("portal_open", entry.portal_open ? 1 : 0);
    by_default("h1_end", entry.second_guardian_end);
    for_each_guardian_field(
        cavern, [&](const std::string& name, Value on_entry, bool /*present*/) { by_default(name, on_entry); });
    all_by_default("item_attributes", entry.item_attributes);
    all_by_default("attributes", entry.lasting.attributes);
    all_by_default("pixels", pack_pixels(entry.lasting));

    refuse_what_is_not_there(cavern, start);
    reconcile(cavern, state, start.gives("items_mask"), start.gives("switches"));
}

void constrain_move_willy(const World& world, StateView state) {
    keep_usual(state["anim"], world.as<Cavern>().willy.anim, {0, 3});
}

void constrain_start(const World& world, StateView state) {
    const auto& cavern = world.as<Cavern>();
    for_each_guardian_field(cavern, [&](const std::string& name, Value /*on_entry*/, bool present) {
        if (!present) {
            state[name] = 0;
        }
    });
    constrain_move_willy(world, state);
    keep_guardians_usual(cavern, state);
    keep_usual(state["air"], cavern.air, {least_air, most_air});
    state["outcome"] = 0;
    reconcile(cavern, state, true, true);
}

void place_willy(const World& world, Random& random, StateView state) {
    const auto& cavern = world.as<Cavern>();
    std::size_t cell = find_footing(cavern, random);
    if (port::cavern::has_kong_beast(cavern.cavern_number) && random.one_in(2)) {
        cell = random.pick({5U, 7U, 18U, 19U});
        state["switches"] = random.between(0, 1);
    } else if (random.one_in(8)) {
        cell = cell_at(cavern.portal.x, cavern.portal.y);
    }
    put_willy(state, cell);
    state["anim"] = random.between(0, 3);
    state["facing"] = random.between(0, 1);
    if (random.one_in(3)) {
        state["items_mask"] = random.one_in(2) ? 0 : random.between(0, 31);
    }
    if (random.one_in(8)) {
        state["score"] = random.pick({9'900, 99'900, 999'900});
    }
    constrain_start(world, state);
}

/// A plausible Willy, with tiles of every kind close around him.
void aim_move_willy(const World& world, Random& random, StateView state) {
    const auto& cavern = world.as<Cavern>();
    const std::size_t cell = random.below(port::cell_count);
    put_willy(state, cell);
    state["airborne"] = random.pick({0, 0, 1, 1, 1, 2, 6, 11, 12});
    state["jump_counter"] = random.one_in(2) ? random.pick({12, 15, 17}) : random.between(0, 17);
    if (random.one_in(3)) {
        state["y"] += random.between(0, 7);
    } else if (state["airborne"] == port::airborne::jumping) {
        state["y"] = (state["y"] + 4 - state["jump_counter"] / 2) & 127;  // The next step ends on a boundary.
    }

    const auto attributes = state.array("attributes");
    const auto pixels = state.array("pixels");
    for (std::size_t row = 0; row < 5; ++row) {
        for (std::size_t column = 0; column < 4; ++column) {
            const std::size_t near =
                (cell + port::cell_count - cell_at(1, 1) + cell_at(column, row)) % port::cell_count;
            const TileKind& kind = random.one_in(2) ? tile_kinds.front() : random.pick(tile_kinds);
            attributes[near] = (cavern.tiles.*kind.tile).attribute;
            pixels[2 * near + 1] = random.pick<Value>({0x000000FF, 0x18244281});
        }
    }
}

}  // namespace lockstep::games::manic_miner
