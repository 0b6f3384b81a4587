// What becomes of the routes that a search is given, and of the one that is in its output.
#include <filesystem>

#include <fmt/format.h>

#include "formats/file.hpp"
#include "formats/json.hpp"
#include "formats/json_output.hpp"
#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

constexpr const char* shaft_world = "tests/harness/search/shaft.json";
constexpr const char* at_the_bottom = "y > 225 and airborne == 0";
constexpr const char* dawdle = R"({"frames": 9}, {"frames": 40, "buttons": ["right"]})";

class SearchRoutes : public ::testing::Test {
protected:
    ScratchFolder inputs;
    ScratchFolder folder;
    std::string out = folder / "out.json";
    std::string beside = folder / "out.1.json";

    static std::string text(const std::string& runs, const std::string& start = "", const std::string& game = "tonypa",
                            const std::string& world = shaft_world) {
        return fmt::format(R"({{"format": 1, "game": "{}", "world": {}, "start": {{{}}}, "inputs": [{}]}})", game,
                           json_line(fs::absolute(world).string()), start, runs);
    }

    std::string mario(const std::string& runs) const {
        return inputs.write("mario.json", text(runs, "", "sm64", "tests/recordings/sm64/worlds/flat.json"));
    }

    std::string search(const std::string& scenario, Words more, int status = 0) const {
        more.insert(more.begin(), {"search", scenario, "-o", out, "--threads", "1"});
        const Ran ran = run_lockstep(more);
        EXPECT_EQ(ran.status, status) << ran.err << ran.out;
        return ran.out;
    }

    static std::size_t frames(const std::string& file) { return CaseReader(all_games()).scenario(file).frames(); }

    Words files() const {
        Words names;
        for (const auto& entry : fs::directory_iterator(folder.path())) {
            names.push_back(entry.path().filename());
        }
        std::ranges::sort(names);
        return names;
    }

    /// A port that agrees on no frame.
    std::string stuck_port() const {
        return "exec:python3 " + inputs.write("stuck.py", R"(import sys
for line in sys.stdin:
    print('{"routines": ["frame"]}' if 'hello' in line else '{"state": {"y": 9}}' if '"step"' in line else '{}', flush=True)
)");
    }
};

TEST_F(SearchRoutes, AGivenRouteThatIsNotBeatenIsTheResultThoughItsInputsAreNoMoves) {
    const std::string given = mario(R"({"frames": 1, "buttons": ["a"], "stick": [33, 70]}, {"frames": 9})");
    for (const char* method : {"breadth-first", "best-first", "scattershot"}) {
        const std::string report =
            search(given, {"--from=0", "--goal=y > 0", "--moves=none", "--method", method, "--steps=1"});
        EXPECT_THAT(report, HasSubstr("Found a route of 1 frame"));
        EXPECT_THAT(report, HasSubstr("own inputs are a route of 1 frame: y 42. Nothing better was found"));
        EXPECT_THAT(read_file(out), HasSubstr("[33, 70]"));
    }
}

TEST_F(SearchRoutes, AGivenRouteIsImprovedOn) {
    const std::string given = inputs.write("given.json", text(dawdle));
    EXPECT_THAT(search(given, {"--from=0", "--goal", at_the_bottom}), HasSubstr("This one is 16 frames shorter"));
    EXPECT_THAT(search(given, {"--from=4", "--goal", at_the_bottom}), HasSubstr("This one is 12 frames shorter"));
    EXPECT_EQ(frames(out), 18U);
    EXPECT_EQ(frames(beside), 22U);
}

TEST_F(SearchRoutes, TheMethodsGoOnFromTheStatesOfAGivenRoute) {
    // The moves cannot leave the ledge, and the given inputs end in the air.
    const std::string given = inputs.write("given.json", text(R"({"frames": 8, "buttons": ["right"]})"));
    for (const char* method : {"best-first", "scattershot"}) {
        EXPECT_THAT(search(given, {"--from=0", "--goal=y > 150", "--moves=none", "--method", method, "--steps=900"}),
                    HasSubstr("own inputs do not reach the goal"));
        EXPECT_EQ(frames(out), 16U);
        fs::remove(out);
    }
}

TEST_F(SearchRoutes, AGivenRouteCountsUpToItsBestValue) {
    const std::string given = mario(R"({"frames": 30, "buttons": ["a"]})");
    EXPECT_THAT(search(given, {"--from=0", "--maximize=y", "--moves=none", "--steps=1", "--json"}),
                HasSubstr(R"("given": {"found": true, "frames": 11, "values": {"y": 242.0}})"));
    EXPECT_EQ(frames(out), 11U);
}

TEST_F(SearchRoutes, NothingIsCalledProvedThatARouteAtHandBeats) {
    const std::string given = inputs.write("given.json", text(dawdle));
    const Words bounded{"--from=0", "--maximize=y", "--frames=3"};
    EXPECT_THAT(search(given, bounded), HasSubstr("longer than --frames allows.\nProved only this much"));

    search(shaft_world, {"--goal", at_the_bottom});
    EXPECT_THAT(search(shaft_world, {"--goal", at_the_bottom, "--moves=left"}, 1),
                HasSubstr("only this much: with these moves"));
    EXPECT_THAT(search(shaft_world, {"--goal", at_the_bottom, "--moves=left", "--json"}, 1),
                HasSubstr(R"("proved": false)"));
}

TEST_F(SearchRoutes, ACheckpointHoldsTheInputsOfAGivenRoute) {
    const Words aim{"--from=0", "--maximize=y", "--moves=none", "--checkpoint", inputs / "kept", "--steps=1"};
    search(mario(R"({"frames": 30, "buttons": ["a"], "stick": [-128, 127], "camera_yaw": -5})"), aim);
    const std::string route = read_file(out);
    fs::remove(out);
    EXPECT_THAT(search(mario(R"({"frames": 3, "buttons": ["b"]})"), aim), HasSubstr("This one does better"));
    EXPECT_EQ(read_file(out), route);
}

TEST_F(SearchRoutes, ABetterRouteStaysAndTheNewOneGoesBesideItOnce) {
    search(shaft_world, {"--maximize=y"});
    const std::string best = read_file(out);
    for (int again = 0; again < 2; ++again) {
        EXPECT_THAT(search(shaft_world, {"--maximize=y", "--frames=9"}),
                    HasSubstr("Kept " + out + ", which has a better"));
        EXPECT_EQ(read_file(out), best);
        EXPECT_THAT(files(), ElementsAre("out.1.json", "out.json"));
    }
    search(shaft_world, {"--maximize=y", "--frames=9", "--force"});
    EXPECT_EQ(read_file(out), read_file(beside));
}

TEST_F(SearchRoutes, AWorseRouteOrOneToAnotherGoalIsReplaced) {
    folder.write("out.json", text(dawdle));
    EXPECT_THAT(search(shaft_world, {"--goal", at_the_bottom}), HasSubstr("Replaced a route of 34 frames"));
    EXPECT_THAT(search(shaft_world, {"--goal=x < 70"}), HasSubstr("does not reach this goal"));
    EXPECT_THAT(files(), ElementsAre("out.json"));
}

TEST_F(SearchRoutes, ARouteFromAnotherStartIsNeitherLostNorPassedOffAsTheResult) {
    const std::string near = text(R"({"frames": 30})", R"("x": 120, "y": 200, "airborne": 1)");
    folder.write("out.json", near);
    EXPECT_THAT(search(shaft_world, {"--goal", at_the_bottom}, 2), HasSubstr("from another beginning"));
    EXPECT_EQ(read_file(out), near);
    EXPECT_EQ(frames(beside), 18U);
}

TEST_F(SearchRoutes, AnotherGamesScenarioOrOneWhoseWorldIsGoneMovesAside) {
    for (const std::string& other : {read_file(mario(R"({"frames": 3})")), text("", "", "tonypa", "gone.json")}) {
        folder.write("out.json", other);
        EXPECT_THAT(search(shaft_world, {"--goal", at_the_bottom}), HasSubstr("Moved the earlier"));
        EXPECT_EQ(read_file(beside), other);
        EXPECT_EQ(frames(out), 18U);
        fs::remove(beside);
    }
}

TEST_F(SearchRoutes, ATraceStaysWithItsScenario) {
    folder.write("out.json", text(dawdle));
    folder.write("out.csv", run_lockstep({"run", out}).out);
    EXPECT_THAT(search(shaft_world, {"--goal", at_the_bottom}), HasSubstr("with its trace"));
    EXPECT_THAT(files(), ElementsAre("out.1.csv", "out.1.json", "out.json"));

    folder.write("out.csv", run_lockstep({"run", out}).out);
    search(shaft_world, {"--goal", at_the_bottom});
    EXPECT_THAT(files(), ElementsAre("out.1.csv", "out.1.json", "out.csv", "out.json"));
    EXPECT_EQ(run_lockstep({"test", folder.path()}).status, 0);
}

TEST_F(SearchRoutes, ARouteThatIsNotConfirmedReplacesNoneThatReachesTheGoal) {
    folder.write("out.json", text(dawdle));
    EXPECT_THAT(search(shaft_world, {"--goal", at_the_bottom, "--confirm", stuck_port()}, 1), HasSubstr("Kept"));
    EXPECT_EQ(read_file(out), text(dawdle));
    EXPECT_EQ(frames(beside), 18U);

    fs::remove(beside);
    EXPECT_THAT(search(shaft_world, {"--goal", at_the_bottom, "--confirm=reference"}), Not(HasSubstr("Kept")));
    EXPECT_EQ(frames(out), 18U);
    EXPECT_THAT(files(), ElementsAre("out.json"));
}

}  // namespace
}  // namespace lockstep::testing
