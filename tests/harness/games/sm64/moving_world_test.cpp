// The commands in worlds that move, among actors, and in the game's variants.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "model/art/artist.hpp"
#include "search/space.hpp"
#include "support/outside_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Sm64MovingWorld : public ::testing::Test {
protected:
    /// A floor of that type at height 0, with these keys.
    std::string level(const std::string& keys, int type = 0) const {
        return folder.write("level.json", fmt::format(R"({{"format": 1, "game": "sm64",
            "vertices": [[-4000, 0, -4000], [-4000, 0, 4000], [4000, 0, 4000], [4000, 0, -4000]],
            "triangles": [[0, 1, 2, {0}], [0, 2, 3, {0}]], {1}}})",
                                                      type, keys));
    }

    World world(const std::string& keys) const { return read_world(game, std::filesystem::path(level(keys))); }

    /// Its floor is at height 50, and reaches 100 from its position along x.
    static std::string raft(const std::string& keys) {
        return R"("objects": [{"name": "raft", "collision_distance": 9000, )" + keys + R"(,
            "vertices": [[-100, 50, -100], [-100, 50, 100], [100, 50, 100], [100, 50, -100]],
            "triangles": [[0, 1, 2], [0, 2, 3]]}])";
    }

    /// In the last level.
    std::string scenario(const std::string& start, const std::string& keys = R"("inputs": [{"frames": 2}])") const {
        return folder.write("case.json", fmt::format(R"({{"format": 1, "game": "sm64", "world": "level.json",
            "start": {{{}}}, {}}})",
                                                     start, keys));
    }

    static std::string explained(const std::string& scenario) {
        const Ran ran = run_lockstep({"run", scenario, "--explain", "all"});
        return ran.out + ran.err;
    }

    Ran search(const std::string& from, const std::string& goal) const {
        return run_lockstep({"search", from, "--goal", goal, "--moves", "none", "--threads", "1", "--steps", "100000",
                             "-o", folder / "route.json", "--force"});
    }

    ScratchFolder folder;
    const Game& game = find_game("sm64");
};

TEST_F(Sm64MovingWorld, ExplainsEachKindOfEvent) {
    level(raft(R"("velocity": [3, 0, 0], "id": 9)"));
    EXPECT_THAT(explained(scenario(R"("y": 50)")), HasSubstr("carried by raft (object 9) to (3, 50, 0), facing 0"));
    level(R"("actors": [{"position": [0, 0, 30], "interaction": "coin", "value": 1}],
             "pushes": [{"position": [0, 0, -10], "radius": 20}])");
    EXPECT_THAT(explained(scenario(R"("health": 1000)")),
                AllOf(HasSubstr("pushed away by an object to (0, 0, 5)"),
                      HasSubstr("touches actor 0, coin at (0, 0, 30)"), HasSubstr("heals by 64")));
    level(
        R"("water_boxes": [[0, -900, -900, 900, 900, 900]], "whirlpools": [{"position": [500, 0, 0], "strength": 20}])");
    EXPECT_THAT(explained(scenario(R"("y": 300, "action": "water_idle")")),
                AllOf(HasSubstr("a current or a whirlpool"), HasSubstr("water step to (10.6729746, ")));
    level(R"("instant_warps": [{"floor": 27, "displacement": [0, 0, 100]}])", 27);
    EXPECT_THAT(explained(scenario("")), HasSubstr("instant warp to (0, 0, 100) (triangle #0)"));
    level(R"("paintings": [211])", 211);
    EXPECT_THAT(explained(scenario("")), HasSubstr("over a painting's floor"));
    level(R"("first_person": true)");
    EXPECT_THAT(explained(scenario("")), HasSubstr("the camera is in first person"));
    EXPECT_THAT(explained(scenario("", R"("scenes": {"list": [{"signals": ["stunned", "shockwave"]}]},
                                          "inputs": [{"frames": 1, "scene": 0}])")),
                HasSubstr("objects signal: stunned, shockwave"));
}

TEST_F(Sm64MovingWorld, AScenarioChoosesTheReleaseOverItsWorld) {
    // Only in the Japanese release does he hold on to a pole with no health.
    const std::string pole = R"("actors": [{"id": 4, "interaction": "pole", "height": 900}])";
    const auto holds_on = [&](const std::string& in_world, const std::string& in_scenario) {
        level(fmt::format(R"({}, "variant": {{{}}})", pole, in_world));
        const std::string told =
            explained(scenario(R"("action": "holding_pole", "used_object": 4, "height_on_object": 300, "health": 0)",
                               fmt::format(R"("variant": {{{}}}, "inputs": [{{"frames": 1}}])", in_scenario)));
        EXPECT_THAT(told, HasSubstr("starts in holding_pole"));
        const bool stays = told.find("holding_pole -> ") == std::string::npos;
        EXPECT_EQ(told.find("depends on the variant (release jp") != std::string::npos, stays) << told;
        return stays;
    };
    EXPECT_FALSE(holds_on("", ""));
    EXPECT_TRUE(holds_on("", R"("release": "jp")"));
    EXPECT_TRUE(holds_on(R"("release": "jp")", R"("rounding": "wii_vc")"));
    EXPECT_FALSE(holds_on(R"("release": "jp")", R"("release": "us")"));
}

TEST_F(Sm64MovingWorld, ARestartKeepsWhatTheRealGameRemembersOfObjectsThatHaveGone) {
    level(R"("stars": 0)");
    const std::string file = scenario("", R"("inputs": [{"frames": 1, "outside": "cutscene"}, {"frames": 1}])");
    folder.write("case.csv", "frame,used_object\n0,-1\n1,98\n2,98\n");
    const Ran ran = run_lockstep({"test", file});
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
    EXPECT_THAT(ran.out, HasSubstr("1 frame matched"));
}

TEST_F(Sm64MovingWorld, ARouteKeepsItsScenariosVariant) {
    level(R"("stars": 0)");
    ASSERT_EQ(search(scenario("", R"("variant": {"release": "jp"})"), "global_timer == 3").status, 0);
    EXPECT_THAT(read_file(folder / "route.json"), HasSubstr("route.world.json"));
    EXPECT_THAT(read_file(folder / "route.world.json"), HasSubstr(R"("variant": {"release": "jp"})"));
}

TEST_F(Sm64MovingWorld, AGameWithoutVariantsRefusesOne) {
    expect_refusal(
        {"run", folder.write("stos.json", R"({"format": 1, "game": "stos-miner", "variant": {}, "inputs": []})")},
        {"stos.json: variant: stos-miner has no variants"});
}

TEST_F(Sm64MovingWorld, ASearchWaitsForWhatMoves) {
    EXPECT_THAT(search(level(raft(R"("position": [-700, 0, 0], "velocity": [1, 0, 0])")), "platform == 0").out,
                AllOf(HasSubstr("route of 600 frames"), HasSubstr("no route is shorter")));
    std::string poses = R"("position": [900, 0, 0], "poses": [)";
    for (int i = 0; i < 500; ++i) {
        poses += "{}, ";
    }
    const std::string file = level(raft(poses + R"({"position": [0, 0, 0]}])"));
    EXPECT_THAT(search(file, "y > 40").out, HasSubstr("route of 500 frames"));
    EXPECT_THAT(search(scenario(R"("global_timer": 991)", R"("inputs": [])"), "y > 40").out,
                HasSubstr("route of 10 frames"));
}

TEST_F(Sm64MovingWorld, ASearchForgetsOnlyTheTimeThatRepeats) {
    const auto remembered = [&](const std::string& keys, Value timer) {
        const World here = world(keys);
        const auto space = game.search_space(game, here);
        Values start = game.default_start(here);
        StateView(game.fields, start)["global_timer"] = timer;
        std::vector<std::byte> state(space->size());
        space->load(start, state.data());
        space->forget(state.data());
        space->read(state.data(), static_cast<std::size_t>(&game.fields.at("global_timer") - &game.fields[0]), &timer);
        return timer;
    };
    EXPECT_EQ(remembered(raft(R"("id": 1)"), 1003), 3);
    EXPECT_EQ(remembered(raft(R"("angular_velocity": [0, 768, -512])"), 1003), 1003 % 256);
    EXPECT_EQ(remembered(raft(R"("poses": [{}, {}, {}])"), 1003), 1003 % 12);
    EXPECT_EQ(remembered(raft(R"("poses": [{}, {}, {}])"), 0xFFFFFFF0), 0xFFFFFFF0);
    EXPECT_EQ(remembered(raft(R"("velocity": [0, 1, 0])"), 1003), 1003);
    EXPECT_EQ(remembered(R"("actors": [{"interaction": "hoot"}])", 1003), 1003);
}

TEST_F(Sm64MovingWorld, AScanHoldsItStillAndSaysSo) {
    const std::string still = read_file("docs/examples/scans/cogs.json");
    std::string turning = still;
    turning.insert(turning.find(R"("name": "upper")"), R"("angular_velocity": [0, 2000, 0], )");
    const auto scan = [&](const std::string& name, const std::string& text, const std::string& sweep) {
        return run_lockstep({"scan", "pedro", folder.write(name + ".json", text), "--sweep", sweep, "--save",
                             folder / name, "--threads", "1"});
    };
    const Ran held = scan("turning", turning, "upper.yaw=4096..4096");
    const Ran plain = scan("still", still, "upper.yaw=4096..4096");
    EXPECT_THAT(held.out, AllOf(HasSubstr("hover"), plain.out));
    EXPECT_THAT(held.err, HasSubstr("held still where the file places them, but for the sweep: upper"));
    EXPECT_THAT(plain.err, Not(HasSubstr("held still")));
    const std::string trace = "-upper.yaw=4096-2-22.csv";
    EXPECT_EQ(read_file(folder / ("turning/turning" + trace)), read_file(folder / ("still/still" + trace)));
    EXPECT_THAT(run_lockstep({"scan", "pedro", folder / "turning.json", "--json"}).out,
                ::testing::ContainsRegex(R"("held_still": \[[^u]*upper)"));
}

TEST_F(Sm64MovingWorld, IsDrawnAsItIsAtTheCamerasTime) {
    const World moving = world(raft(R"("velocity": [10, 0, 0])"));
    art::Camera camera{.view = art::View::top, .window = {-9000, -9000, 9000, 9000}};
    const auto objects = [&](const World& drawn) {
        art::Sketch sketch;
        game.artist->draw(drawn, camera, sketch);
        return sketch.layers().at(art::Ink::object);
    };
    EXPECT_EQ(objects(moving), objects(world(raft(R"("position": [0, 0, 0])"))));
    const art::Reading row = [](std::string_view field) { return field == "global_timer" ? 30 : 0; };
    camera.time = game.artist->locate(row)->time;
    EXPECT_EQ(objects(moving), objects(world(raft(R"("position": [300, 0, 0])"))));
    const std::vector<art::Box> boxes = game.artist->others(moving, camera, row);
    ASSERT_EQ(boxes.size(), 1U);
    EXPECT_EQ(boxes[0].left, 200);
    EXPECT_EQ(boxes[0].right, 400);
}

TEST_F(Sm64MovingWorld, HitboxesAreDrawnByWhatTheyDo) {
    const World lively = world(R"("actors": [{"interaction": "flame", "position": [100, 30, 0], "down_offset": 10},
        {"interaction": "coin", "position": [0, 0, 900]}, {"interaction": "warp", "tangible": false},
        {"interaction": "door", "radius": "0x7FC00000"}])");
    art::Sketch side;
    art::Sketch flame;
    game.artist->draw(lively, {art::View::side_x, {-500, -500, 500, 500}, art::Box::at({})}, side);
    flame.rectangle(art::Ink::hazard, {50, -120, 150, -20});
    EXPECT_EQ(side.layers().at(art::Ink::hazard), flame.layers().at(art::Ink::hazard));
    EXPECT_FALSE(side.layers().contains(art::Ink::item));
    art::Sketch top;
    game.artist->draw(lively, {art::View::top, {-999, -999, 999, 999}}, top);
    EXPECT_TRUE(top.layers().contains(art::Ink::item));
    EXPECT_FALSE(top.layers().contains(art::Ink::portal));
}

TEST_F(Sm64MovingWorld, TheManualsExamplesPlayTheSameOnTheRealCode) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_ROM");
    for (const std::string example : {"ride", "stomp"}) {
        const std::string file = "docs/examples/sm64-worlds/" + example + ".json";
        const Ran real = run_lockstep({"run", file, "--on", "rom:" + environment("LOCKSTEP_SM64_ROM")});
        EXPECT_EQ(real.status, 0) << real.err;
        EXPECT_EQ(real.out, run_lockstep({"run", file}).out);
    }
}

}  // namespace
}  // namespace lockstep::testing
