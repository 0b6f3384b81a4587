#include <gmock/gmock.h>

#include "formats/world_file.hpp"
#include "games/games.hpp"

namespace lockstep {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

World read_rows(const std::string& rows) {
    const JsonDocument file(R"({"format": 1, "game": "tonypa", "rows": )" + rows + "}", "map.json");
    return read_world(find_game(all_games(), "tonypa"), file.root());
}

TEST(TonypaWorld, AFaultIsRefusedWithItsPlace) {
    EXPECT_THAT([] { read_rows(R"(["###", "#."])"); },
                ThrowsMessage<Error>(HasSubstr("rows[1]: expected 3 characters")));
    EXPECT_THAT([] { read_rows(R"(["###", "#1#"])"); }, ThrowsMessage<Error>(HasSubstr("in column 1")));
    EXPECT_THAT([] { read_rows("[]"); }, ThrowsMessage<Error>(HasSubstr("map.json: rows")));
}

TEST(TonypaStart, HisFeetAreOnTheLowerEdgeOfHisTileAtAnySize) {
    const Game& game = find_game(all_games(), "tonypa");
    Values values = game.fields.initial_values();
    const StateView state(game.fields, values);
    state["half_height"] = 15;
    game.complete_start(read_rows(R"(["."])"), {state, [](std::string_view name) { return name == "half_height"; }});
    EXPECT_EQ(state["y"], 45);
}

}  // namespace
}  // namespace lockstep
