// A world's own start, and the worlds of the first release, which have it only in words.
#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep {
namespace {

using ::testing::HasSubstr;
using testing::run_lockstep;
using Position = std::pair<Value, Value>;

Position position(const Scenario& scenario) {
    const Fields& fields = scenario.game->fields;
    return {scenario.start[fields.at("x").slot], scenario.start[fields.at("y").slot]};
}

class LevelStart : public ::testing::Test {
protected:
    /// Flat ground, with these members in its header.
    std::string write_world(const std::string& members) const {
        World flat = read_world(find_game("sonic1"), "tests/recordings/sonic1/worlds/flat.json");
        flat.about.clear();
        return folder.write("world.json", "{" + members + "," + world_text(find_game("sonic1"), flat).substr(1));
    }

    std::string write_scenario(const std::string& members) const {
        return folder.write("play.json", R"({"format": 1, "game": "sonic1", "world": "world.json")" + members + "}");
    }

    Scenario read(const std::string& members) const {
        return CaseReader(all_games()).scenario(write_scenario(members));
    }

    static Scenario beginning(const std::string& file) {
        return CaseReader(all_games()).beginning(file, JsonDocument(file).root());
    }

    static constexpr auto in_a_key = R"("level_start": {"x": 80, "y": 492})";
    static constexpr auto in_words =
        R"("about": "The terrain of ghz1 from Sonic the Hedgehog REV01. The act starts at x 80, y 492")";
    testing::ScratchFolder folder;
};

TEST_F(LevelStart, AScenarioBeginsThereAndItsOwnValuesWin) {
    write_world(in_a_key);
    EXPECT_EQ(position(read("")), Position(80, 492));
    EXPECT_EQ(position(read(R"(, "start": {"x": 0})")), Position(0, 492));
}

TEST_F(LevelStart, AWrittenScenarioAndAWrittenWorldReadBackTheSame) {
    write_world(in_a_key);
    const Scenario scenario = read(R"(, "start": {"x": 0, "y": 0})");
    folder.write("world.json", world_text(*scenario.game, scenario.world));
    const std::string copy = folder.write("copy.json", scenario_text(scenario, "world.json"));
    EXPECT_EQ(CaseReader(all_games()).scenario(copy).start, scenario.start);
    EXPECT_EQ(position(read("")), Position(80, 492));
}

TEST_F(LevelStart, ASearchBeginsThere) {
    for (const char* header : {in_a_key, in_words}) {
        const std::string world = write_world(header);
        std::filesystem::remove(folder / "route.json");
        EXPECT_EQ(position(beginning(write_scenario(""))), Position(80, 492));
        const auto ran = run_lockstep({"search", world, "--goal", "x >= 81", "-o", folder / "route.json"});
        EXPECT_EQ(ran.status, 0) << ran.err;
        EXPECT_EQ(position(CaseReader(all_games()).scenario(folder / "route.json")), Position(80, 492));
    }
}

TEST_F(LevelStart, AScenarioStoredOnAWorldOfTheFirstReleaseKeepsItsStart) {
    write_world(in_words);
    const std::string members = R"(, "start": {"x": 300}, "inputs": [{"frames": 1}])";
    EXPECT_EQ(position(read(members)), Position(300, 0));
    EXPECT_EQ(position(beginning(write_scenario(members))), Position(300, 0));
}

TEST_F(LevelStart, AFaultIsRefusedWithItsPlace) {
    testing::expect_refusal({"inspect", write_world(R"("level_start": {"z": 1})")}, {"level_start", "unknown field"});
    testing::expect_refusal({"inspect", write_world(R"("level_start": {"x": 1e9})")}, {"level_start.x", "32767"});
    EXPECT_THAT(run_lockstep({"inspect", write_world(in_a_key)}).out, HasSubstr("world"));
}

}  // namespace
}  // namespace lockstep
