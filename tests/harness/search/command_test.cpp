// `lockstep search`, as it is typed.
#include <filesystem>

#include "formats/condition.hpp"
#include "formats/file.hpp"
#include "formats/json.hpp"
#include "support/outside_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

constexpr const char* shaft = "tests/harness/search/shaft.json";
constexpr const char* ledge = "docs/examples/search/below-the-ledge.json";
constexpr const char* stairs = "docs/examples/search/foot-of-the-stairs.json";
constexpr const char* bottom = "y > 225 and airborne == 0";

class SearchCommand : public ::testing::Test {
protected:
    ScratchFolder folder;
    std::string out = folder / "out.json";
    std::string checkpoint = folder / "search.checkpoint";

    Words command(const std::string& scenario, Words more) const {
        more.insert(more.begin(), {"search", scenario, "-o", out, "--threads", "1"});
        return more;
    }

    std::string search(const std::string& scenario, const Words& more, int status = 0) const {
        const Ran ran = run_lockstep(command(scenario, more));
        EXPECT_EQ(ran.status, status) << ran.err << ran.out;
        return ran.out;
    }

    std::int64_t number(const std::string& report, std::string_view key, std::string_view inner = {}) const {
        const JsonDocument document(folder.write("report.json", report));
        const JsonNode node = document.root()[key];
        return (inner.empty() ? node : node[inner]).integer<std::int64_t>(0, INT64_MAX);
    }
};

TEST(Condition, NotBindsBeforeAndWhichBindsBeforeOr) {
    const Condition bare("a == 1 or not b == 1 and c == 1", Condition::Names::refused);
    const Condition bracketed("not (a == 1 or b == 1) and c == 1", Condition::Names::refused);
    for (unsigned bits = 0; bits < 8; ++bits) {
        const auto is_set = [&](std::size_t bit) { return (bits >> bit & 1U) != 0; };
        EXPECT_EQ(bare.holds(is_set), is_set(0) || (!is_set(1) && is_set(2)));
        EXPECT_EQ(bracketed.holds(is_set), bits == 4);
    }
}

TEST_F(SearchCommand, AMalformedGoalIsPointedAt) {
    const auto refuses = [&](const std::string& goal, std::size_t column, const std::string& cause) {
        expect_refusal(command(stairs, {"--goal", goal}), {"--goal: column " + std::to_string(column), cause,
                                                           "\n  " + goal + "\n " + std::string(column, ' ') + "^"});
    };
    refuses("", 1, "expected a field");
    refuses("y = 3", 3, "expected <, <=, ==");
    refuses("y > 3 and", 10, "found the end");
    refuses("(y > 3", 7, "\")\"");
    refuses("y > 3 x < 2", 7, "expected \"and\"");
    refuses("y > 1e999", 5, "a number that a field can hold");
    refuses("y > 3 or forward_vell < 2", 10, "did you mean \"forward_vel\"");
    refuses("action == long_jmup", 11, "did you mean \"long_jump\"");
    refuses("y[2] > 0", 1, "not an array");
    refuses(std::string(65, '(') + "y > 0", 65, "64 levels");
}

TEST_F(SearchCommand, OtherMistakesAreRefusedBeforeTheSearch) {
    const auto refuses = [&](Words more, const std::string& cause) {
        more.insert(more.end(), {"--goal", "y > 9999"});
        expect_refusal(command(stairs, more), {cause});
    };
    refuses({"--moves", "a+jump"}, "--moves: unknown move \"jump\"");
    refuses({"--moves", "stick:200:0"}, "stick:N:N, with N from -128 to 127");
    refuses({"--moves", "left+right"}, "cannot head both");
    refuses({"--bins", "x/0"}, "--bins: expected a width above 0");
    refuses({"--maximize", "hieght"}, "--maximize: unknown field");
    refuses({"--maximize", "x", "--minimize", "y"}, "cannot both");
    refuses({"--memory", "lots"}, "--memory: expected a size");
    refuses({"--from", "1"}, "--from: expected a frame from 0 to 0");
    refuses({"--confirm", "stub"}, "frame");
    refuses({"--checkpoint", out}, "would overwrite another output");
    expect_refusal(command(stairs, {}), {"expected --goal, --maximize or --minimize"});
    expect_refusal({"search", shaft, "--goal", bottom, "-o", folder.path()}, {"not a regular file"});
    expect_refusal(command("tests/recordings/manic-miner/guardians/cart-hits.json", {"--goal", "y == 0"}),
                   {"by the exit death", "--from"});
    EXPECT_FALSE(std::filesystem::exists(out));
}

TEST_F(SearchCommand, GoalsTakeNamesFieldsAndRoundedFloats) {
    EXPECT_THAT(search(stairs, {"--goal", "action == jump and y > floor_height"}),
                HasSubstr("route of 1 frame: action jump"));
    const std::string start = folder.write(
        "start.json", R"({"format": 1, "game": "sm64", "start": {"x": 0.1}, "world": ")" +
                          std::filesystem::absolute("tests/recordings/sm64/worlds/flat.json").string() + "\"}");
    EXPECT_THAT(search(start, {"--goal", "x == 0.1"}), HasSubstr("route of 0 frames"));
}

TEST_F(SearchCommand, AFieldThatIsUsuallyForgottenCanBeTheGoal) {
    EXPECT_THAT(search(stairs, {"--goal", "global_timer == 9", "--moves", "none", "--method", "breadth-first"}),
                HasSubstr("route of 9 frames"));
}

TEST_F(SearchCommand, ItSaysHowFarAProofReaches) {
    EXPECT_THAT(search(shaft, {"--goal", "x > 999"}, 1), HasSubstr("Proved: no route reaches the goal"));
    EXPECT_THAT(search(shaft, {"--goal", bottom, "--frames", "17"}, 1),
                HasSubstr("Proved: no route of up to 17 frames reaches the goal"));
    EXPECT_FALSE(std::filesystem::exists(out));
    EXPECT_THAT(search(shaft, {"--goal", bottom, "--frames", "18"}), HasSubstr("Proved: no route is shorter"));
    EXPECT_THAT(search(shaft, {"--maximize", "x"}), HasSubstr("Proved: no route does better"));
    for (const char* method : {"best-first", "scattershot"}) {
        EXPECT_THAT(search(shaft, {"--goal", bottom, "--method", method, "--steps", "30000"}),
                    Not(HasSubstr("Proved")));
    }
}

TEST_F(SearchCommand, AProofCountsTheFramesThatLeftTheModel) {
    EXPECT_THAT(search("tests/recordings/sonic1/worlds/void.json",
                       {"--goal", "x == -5", "--moves", "none", "--method", "breadth-first"}, 1),
                HasSubstr("1 frame left it"));
}

TEST_F(SearchCommand, MemoryBoundsIt) {
    const std::string report = search(ledge, {"--goal", "x > 9999", "--method", "breadth-first", "--memory", "16M"}, 1);
    EXPECT_THAT(report, HasSubstr("Proved only this much"));
    EXPECT_THAT(report, HasSubstr("limit of --memory"));
}

TEST_F(SearchCommand, ARouteIsMinimised) {
    search(ledge, {"--goal", "in_air == 1 and y < 440", "--method", "scattershot", "--steps", "1"});
    const JsonDocument route(out);
    EXPECT_LE(route.root()["inputs"].items().size(), 2U);
}

TEST_F(SearchCommand, ThePartsCoverEveryRouteAndEachDoesLess) {
    const Words aim{"--maximize", "x_sub",    "--goal",        "x == 744", "--frames",
                    "7",          "--method", "breadth-first", "--json"};
    const std::string whole = search(ledge, aim);
    std::int64_t best = 0;
    for (const char* part : {"1/3", "2/3", "3/3"}) {
        Words words = command(ledge, aim);
        words.insert(words.end(), {"--shard", part});
        const Ran ran = run_lockstep(words);
        EXPECT_THAT(ran.out, HasSubstr(R"("proved": true)"));
        EXPECT_LT(number(ran.out, "steps"), number(whole, "steps") * 3 / 4);
        best = std::max(best, ran.status == 0 ? number(ran.out, "values", "x_sub") : 0);
    }
    EXPECT_EQ(best, number(whole, "values", "x_sub"));
}

TEST_F(SearchCommand, AProofThatIsResumedAgainAndAgainPlaysNoFrameTwice) {
    Words aim{"--goal", "x > 999", "--frames", "8", "--method", "breadth-first", "--json"};
    const std::string unbroken = search(ledge, aim, 1);
    aim.insert(aim.end(), {"--checkpoint", checkpoint, "--steps", "1"});
    std::string report;
    int runs = 0;
    for (; runs < 30 && report.find(R"("proved": true)") == std::string::npos; ++runs) {
        report = search(ledge, aim, 1);
        aim.back() = std::to_string(number(report, "steps") + 1);
    }
    EXPECT_GT(runs, 8) << "some must stop inside a layer";
    EXPECT_EQ(number(report, "steps"), number(unbroken, "steps"));
    EXPECT_EQ(number(report, "proof", "states"), number(unbroken, "proof", "states"));
}

TEST_F(SearchCommand, ACheckpointOfFormat1Resumes) {
    std::filesystem::copy("tests/harness/search/format-1.checkpoint", checkpoint);
    EXPECT_THAT(run_lockstep({"inspect", checkpoint}).out, HasSubstr("checkpoint"));
    const std::string report = search(shaft, {"--goal", bottom, "--checkpoint", checkpoint});
    EXPECT_THAT(report, HasSubstr("route of 18 frames"));
    EXPECT_THAT(report, HasSubstr("no route is shorter"));
    EXPECT_THAT(report, HasSubstr("before the checkpoint"));
}

TEST_F(SearchCommand, ACheckpointOfFormat2KeepsARouteWhoseInputsAreNoMoves) {
    std::filesystem::copy("tests/harness/search/format-2.checkpoint", checkpoint);
    EXPECT_THAT(search(shaft, {"--goal", bottom, "--moves", "none", "--checkpoint", checkpoint}),
                HasSubstr("route of 18 frames"));
}

TEST_F(SearchCommand, ACheckpointThatIsDamagedOrOfAnotherSearchIsRefusedAndKept) {
    const std::string good = read_file("tests/harness/search/format-1.checkpoint");
    const auto refuses = [&](const std::string& contents, Words more, const std::string& cause) {
        more.insert(more.end(), {"--checkpoint", folder.write("search.checkpoint", contents)});
        expect_refusal(command(shaft, more), {checkpoint, cause});
        EXPECT_EQ(read_file(checkpoint), contents);
    };
    refuses(good, {"--goal", "y > 0"}, std::string("--goal was \"") + bottom);
    refuses(good, {"--goal", bottom, "--moves", "left"}, "--moves was");
    refuses(good, {"--goal", bottom, "--shard", "1/2"}, "--shard was");
    refuses(good, {"--goal", bottom, "--frames", "5"}, "can only be raised");
    refuses(good.substr(0, good.size() / 2), {"--goal", bottom}, "damaged or cut short");
    refuses("lockstep checkpoint\n\x03", {"--goal", bottom}, "format 3");
    refuses("{}", {"--goal", bottom}, "not a checkpoint");
}

TEST_F(SearchCommand, ConfirmComparesEveryFrame) {
    const std::string serve = "exec:" LOCKSTEP_PROGRAM " serve";
    EXPECT_THAT(search(shaft, {"--goal", bottom, "--confirm", serve}), HasSubstr("agrees on 18 frames"));

    const std::string stuck = folder.write("stuck.py", R"(import sys
for line in sys.stdin:
    print('{"routines": ["frame"]}' if 'hello' in line else '{"state": {"y": 50}}' if '"step"' in line else '{}', flush=True)
)");
    const std::string report = search(shaft, {"--goal", bottom, "--confirm", "exec:python3 " + stuck}, 1);
    EXPECT_THAT(report, HasSubstr("NOT confirmed"));
    EXPECT_THAT(report, HasSubstr("Wrote"));
}

TEST_F(SearchCommand, TheRealGameConfirmsARoute) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SONIC1_ROM");
    EXPECT_THAT(search(ledge, {"--goal", "in_air == 0 and y < 460", "--moves", "right+a?", "--confirm",
                               "rom:" + environment("LOCKSTEP_SONIC1_ROM")}),
                HasSubstr("Confirmed"));
}

}  // namespace
}  // namespace lockstep::testing
