// World files and starts.
#include "formats/world_file.hpp"

#include <map>

#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "games/games.hpp"

namespace lockstep {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const Game& miner_game() {
    return find_game(all_games(), "manic-miner");
}

std::string world_file(const std::string& name) {
    return read_file("tests/recordings/manic-miner/worlds/" + name + ".json");
}

std::string edited(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

World read(const std::string& text) {
    return read_world(miner_game(), JsonDocument(text, "cavern.json").root());
}

TEST(ManicMinerWorld, AFaultIsRefusedWithItsPlace) {
    struct Fault {
        const char* from;
        const char* to;
        const char* place;
        const char* cause;
    };
    const std::string good = world_file("winding-house");
    for (const Fault& fault : {
             Fault{"#.......===", "#.......=?=", "rows[13]", "\"?\" in column 9 is not in the legend"},
             Fault{"#.......===", "#.......==", "rows[13]", "expected 32 characters, found 31"},
             Fault{R"("~": 6)", R"("~~": 6)", "legend", "one character"},
             Fault{R"("nasty2")", R"("nasty3")", "tiles", "nasty2"},
             Fault{R"("max_x": 28)", R"("max_x": 32)", "horizontal_guardians[0].max_x", "31"},
             Fault{R"("frame": 2)", R"("frame": 256)", "vertical_guardians[1].frame", "255"},
             Fault{R"("y": 9, "attribute": 3)", R"("y": 9, "attribute": 255)", "items[0].attribute", "254"},
             Fault{R"("item_pixels": [24, 60, 126, 255, 255, 126, 60, 24],)", "", "cavern.json", "item_pixels"},
             Fault{R"("cavern_number": 8)", R"("cavern_number": 19)", "cavern.json", "picture"},
             Fault{R"("cavern_number": 8)", R"("cavern_number": 4)", "vertical_guardians[0]", "Eugene"},
         }) {
        EXPECT_THAT([&] { read(edited(good, fault.from, fault.to)); },
                    ThrowsMessage<Error>(::testing::AllOf(HasSubstr(fault.place), HasSubstr(fault.cause))));
    }
    EXPECT_THAT([] { read(edited(world_file("mural"), "00ff", "00fg")); },
                ThrowsMessage<Error>(HasSubstr("picture[0]: byte 12")));
}

TEST(ManicMinerWorld, RowsMayBeDrawnInAnyCharacters) {
    const std::string plain = world_file("winding-house");
    const std::string fancy = edited(edited(plain, "#.......===", "█.......==="), R"("~": 6)", R"("~": 6, "█": 41)");
    EXPECT_EQ(world_text(miner_game(), read(fancy)), world_text(miner_game(), read(plain)));
}

TEST(ManicMinerWorld, OnlyAWorldWithGuardiansShowsTheirColumns) {
    EXPECT_EQ(miner_game().columns(read(world_file("flat"))).size(), 13);
    EXPECT_EQ(miner_game().columns(read(world_file("winding-house"))).size(), 43);
}

Values completed(const std::string& world, const std::map<std::string, Value, std::less<>>& given) {
    Values values = miner_game().fields.initial_values();
    const StateView state(miner_game().fields, values);
    for (const auto& [name, value] : given) {
        state[name] = value;
    }
    miner_game().complete_start(
        read(world_file(world)),
        {state, [&](std::string_view name) { return given.contains(name); },
         [](std::string_view name, const std::string& /*cause*/) { throw Error(std::string(name)); }});
    return values;
}

TEST(ManicMinerStart, HiddenFieldsFollowTheColumnsThatAreGiven) {
    Values values = completed("winding-house", {{"y", 43}, {"items_mask", 5}});
    const StateView state(miner_game().fields, values);
    EXPECT_EQ(state["cell_y"], 5);
    EXPECT_EQ(state["h1_y"], 5);
    EXPECT_THAT(state.array("item_attributes"), ::testing::ElementsAre(3, 0, 5, 0, 0));

    values = completed("two-levers", {{"switches", 1}});
    EXPECT_EQ(StateView(miner_game().fields, values).array("pixels")[2 * 6 + 1], 0x18'08'06'06);
}

TEST(ManicMinerStart, WhatTheWorldLacksIsRefused) {
    for (const char* name : {"h2_x", "v3_dy", "switches"}) {
        EXPECT_THAT([&] { completed("winding-house", {{name, 1}}); }, ThrowsMessage<Error>(name));
    }
    EXPECT_THAT([] { completed("winding-house", {{"items_mask", 16}}); }, ThrowsMessage<Error>("items_mask"));
}

}  // namespace
}  // namespace lockstep
