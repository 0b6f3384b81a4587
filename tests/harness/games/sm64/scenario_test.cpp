// Mario's worlds, starts and explanations, as a user meets them.
#include <string>

#include <gmock/gmock.h>

#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "lockstep/sm64/world.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Sm64Scenario : public ::testing::Test {
protected:
    void spoil(const std::string& from, const std::string& to) { world.replace(world.find(from), from.size(), to); }

    std::string scenario(const std::string& start = "", const std::string& inputs = R"({"frames": 1})") const {
        folder.write("level.json", world);
        return folder.write("case.json", R"({"format": 1, "game": "sm64", "world": "level.json", "start": {)" + start +
                                             R"(}, "inputs": [)" + inputs + "]}");
    }

    ScratchFolder folder;
    std::string world = R"({"format": 1, "game": "sm64", "terrain": 2,
        "vertices": [[-4000, 0, -4000], [-4000, 0, 4000], [4000, 0, 4000], [4000, 0, -4000]],
        "triangles": [[0, 1, 2], [0, 2, 3, 44, -300], [0, 0, 1, 5]],
        "water_boxes": [[0, 1000, 1000, 2000, 2000, 500]], "dynamic": [1],
        "objects": [{"name": "lift", "position": [-2000, 300.5, 0], "angles": [0, 49152, 0], "scale": [1, 1, 0.1],
                     "vertices": [[0, 0, 0], [0, 0, 900], [90, 0, 0]], "triangles": [[2, 0, 1, 46]]},
                    {"name": "ghost", "vertices": [], "triangles": []}]})";
};

TEST_F(Sm64Scenario, AMeshIsWrittenAsItWasRead) {
    const Game& game = find_game(all_games(), "sm64");
    const World first = read_world(game, JsonDocument(world, "level.json").root());
    const sm64::Mesh& mesh = first.as<sm64::World>().mesh();
    EXPECT_EQ(mesh.terrain, sm64::Terrain::snow);
    EXPECT_EQ(mesh.triangles.at(1), (sm64::Triangle{{0, 2, 3}, sm64::SurfaceType::horizontal_wind, -300, true}));
    EXPECT_EQ(mesh.water_boxes.at(0), (sm64::WaterBox{0, 1000, 1000, 2000, 2000, 500}));
    EXPECT_EQ(mesh.objects.at(0).pose,
              (sm64::Pose{.position = {-2000, 300.5F, 0}, .yaw = sm64::Angle(-16384), .scale = {1, 1, 0.1F}}));
    EXPECT_EQ(mesh.objects.at(1).pose, sm64::Pose{});
    const World second = read_world(game, JsonDocument(world_text(game, first), "copy.json").root());
    EXPECT_EQ(second.as<sm64::World>().mesh(), mesh);
}

TEST_F(Sm64Scenario, ABadMeshIsRefusedWithItsPlace) {
    struct Fault {
        std::string good;
        std::string bad;
        std::string place;
        std::string cause;
    };
    const std::string sound = world;
    for (const Fault& fault : std::initializer_list<Fault>{
             {"[0, 2, 3,", "[0, 2, 4,", "triangles[1][2]", "the 4 vertices"},
             {"[0, 1, 2]", "[-1, 1, 2]", "triangles[0][0]", "found -1"},
             {"[0, 1, 2]", "[0, 1]", "triangles[0]", "3"},
             {"44, -300", "44, 40000", "triangles[1][4]", "32767"},
             {"[4000, 0, 4000]", "[4000, 32768, 4000]", "vertices[2][1]", "32767"},
             {"[4000, 0, 4000]", "[4000.5, 0, 4000]", "vertices[2][0]", "4000.5"},
             {"2000, 2000, 500", "2000, 2000", "water_boxes[0]", "6"},
             {R"("dynamic": [1])", R"("dynamic": [3])", "dynamic[0]", "the 3 triangles"},
             {R"("terrain": 2)", R"("terrain": 7)", "terrain", "6"},
             {"water_boxes", "water_box", "water_box", "water_boxes"},
             {"[2, 0, 1,", "[3, 0, 1,", "objects[0].triangles[0][0]", "the 3 vertices"},
             {"ghost", "lift", "objects[1].name", "also named lift"},
             {"ghost", "a.b", "objects[1].name", "letters"},
             {"49152", "65536", "objects[0].angles[1]", "65535"},
             {"angles", "angle", "angle", "angles"},
             {"300.5", "3e9", "objects[0]", "would crash"},
         }) {
        world = sound;
        spoil(fault.good, fault.bad);
        expect_refusal({"run", scenario()}, {"level.json", fault.place, fault.cause});
    }
}

TEST_F(Sm64Scenario, ABadStartIsRefusedWithItsField) {
    expect_refusal({"run", scenario(R"("action": "jmup")")}, {"case.json", "action", "\"jump\""});
    expect_refusal({"run", scenario(R"("floor": 4)")}, {"floor", "4 triangles"});
    expect_refusal({"run", scenario(R"("wall": 2)")}, {"wall", "area"});
    expect_refusal({"run", scenario(R"("flags": 145)")}, {"flags", "this is 17"});
    expect_refusal({"run", scenario(R"("anim_loaded": 209)")}, {"anim_loaded", "208"});
    expect_refusal({"run", scenario("", R"({"frames": 1, "stick": [128, 0]})")}, {"stick[0]", "127"});
}

TEST_F(Sm64Scenario, HeLandsOnAnObject) {
    const std::string start = R"("x": -2010, "y": 301, "z": 10, "vel_y": -8, "action": "freefall")";
    EXPECT_THAT(run_lockstep({"run", scenario(start), "--explain", "1"}).out, HasSubstr("floor #3 at 300"));
}

TEST_F(Sm64Scenario, AnActionMayBeGivenByName) {
    const Ran by_name = run_lockstep({"run", scenario(R"("y": 300, "action": "jump")")});
    EXPECT_EQ(by_name.status, 0) << by_name.err;
    EXPECT_EQ(by_name.out, run_lockstep({"run", scenario(R"("y": 300, "action": 50333824)")}).out);
}

TEST_F(Sm64Scenario, AFrameThatCannotFinishStopsTheRunAndSaysWhy) {
    const auto stop = [this](const std::string& start) {
        const Ran ran = run_lockstep({"run", scenario(start, R"({"frames": 5, "stick": [0, 80]})")});
        EXPECT_EQ(ran.status, 3) << start;
        return ran.err;
    };
    EXPECT_THAT(stop(R"("health": 0)"), AllOf(HasSubstr("out_of_scope"), HasSubstr("standing_death")));
    EXPECT_THAT(stop(R"("action": 511)"), AllOf(HasSubstr("out_of_scope"), HasSubstr("0x000001FF")));
    EXPECT_THAT(stop(R"("action": "jump", "vel_y": 1e10)"), AllOf(HasSubstr("trap"), HasSubstr("too large")));
    EXPECT_THAT(stop(R"("action": "jump", "vel_y": 1e-40)"), AllOf(HasSubstr("trap"), HasSubstr("denormal")));
    EXPECT_THAT(stop(R"("action": "walking", "action_timer": 4)"), AllOf(HasSubstr("budget"), HasSubstr("never")));
}

TEST_F(Sm64Scenario, AWarpEndsTheRunAfterItsRow) {
    const Ran ran = run_lockstep({"run", scenario(R"("x": 5000)", R"({"frames": 9})")});
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.out, AllOf(HasSubstr("\n1,5000,"), HasSubstr(",18\n"), Not(HasSubstr("\n2,"))));
}

TEST_F(Sm64Scenario, ExplainGivesEachActionWithItsCause) {
    const Ran ran = run_lockstep({"run", scenario("", R"({"frames": 1, "buttons": ["a", "b"]})"), "--explain", "1"});
    EXPECT_THAT(ran.out, HasSubstr("  starts in idle\n"
                                   "  idle -> jump: A pressed\n"
                                   "  jump -> jump_kick: B pressed\n"
                                   "  air quarter step 1 to (0, 5, 0): moved freely; floor #0 at -0, no ceiling\n"));
}

TEST(Sm64Explain, NamesTheBranchThatEachSeedRecordingShows) {
    for (const auto& [recording, branch] : std::initializer_list<std::pair<std::string, std::string>>{
             {"step-01-oob-land", "landed on the old floor, kept in bounds"},
             {"step-02-oob-wall-bonk", "out of bounds, as if it were a wall"},
             {"step-03-land", ": landed, now at"},
             {"step-04-pedro", "(pedro spot), now at (1995.75, 500, 498); floor #53 at 500, ceiling #55 at 620"},
             {"step-05-ceiling", "stopped rising at a ceiling"},
             {"step-05-hang", "grabbed the ceiling"},
             {"step-06-ceiling-land", "kept back by a ceiling"},
             {"step-06-ceiling-wall", "hit a ceiling from the side"},
             {"step-07-ledge-grab", "lower wall #"},
             {"step-07-ledge-rising", "passed a ledge without grabbing it"},
             {"step-08-free", "quarter step 4"},
             {"step-09-lava-wall", "jump -> lava_boost (argument 1): hit a lava wall"},
             {"step-10-wall-fast", "jump -> air_hit_wall: hit a wall above speed 16"},
             {"step-11-wall-graze", "grazed a wall"},
             {"cancel-1-water", "jump -> water_plunge: more than 100 under water"},
             {"cancel-2-squish", "-> squished: squeezed by an object"},
             {"cancel-3-vertical-wind", "jump -> vertical_wind: over an updraft"},
         }) {
        const std::string path = "tests/recordings/sm64/seed/" + recording + ".json";
        EXPECT_THAT(run_lockstep({"run", path, "--explain", "all"}).out, HasSubstr(branch)) << recording;
    }
}

}  // namespace
}  // namespace lockstep::testing
