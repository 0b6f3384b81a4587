// Ports as shared libraries, as a user meets them. tests/libraries has the ports.
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include <fmt/format.h>
#include <pthread.h>
#include <sys/wait.h>

#include "formats/json.hpp"
#include "formats/json_output.hpp"
#include "games/games.hpp"
#include "sides/port_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

std::string port(const std::string& name) {
    return "lib:" PORT_LIBRARIES "/" + name + ".so";
}

class LibraryPort : public ::testing::Test {
protected:
    ScratchFolder folder;

    ~LibraryPort() override { unsetenv("FAULT"); }

    static Words with_fault(const char* fault, Words arguments, const Words& more) {
        setenv("FAULT", fault, 1);
        arguments.insert(arguments.end(), more.begin(), more.end());
        return arguments;
    }
    static Words fall(const char* fault, const Words& more = {}) {
        return with_fault(fault, {"verify", "sonic1/object_fall", "--port", port("fall")}, more);
    }
    static Words tiles(const char* fault, const Words& more = {}) {
        return with_fault(fault, {"verify", "tonypa", "--port", port("tiles"), "--cases", "2000"}, more);
    }

    /// Of one frame.
    std::string scenario(const std::string& game, const std::string& world, const std::string& input = "") const {
        return folder.write("case.json",
                            fmt::format(R"({{"format": 1, "game": "{}", "world": {}, "inputs": [{{{}"frames": 1}}]}})",
                                        game, json_line(std::filesystem::absolute(world).string()), input));
    }
    static void expect_echo(const std::string& scenario, const char* wanted, const std::string& echo) {
        setenv("SHOW", wanted, 1);
        const Ran ran = run_lockstep({"run", scenario, "--on", port("echo")});
        EXPECT_EQ(ran.status, 2);
        EXPECT_THAT(ran.err, HasSubstr(echo));
    }

    const std::string landing = "docs/examples/tutorials/mid-air-landing.json";
};

TEST_F(LibraryPort, TheMarioExampleAgreesWithTheReferenceAndWithMachineCode) {
    for (const char* original : {"reference", "stub"}) {
        const Ran ran = run_lockstep({"verify", "sm64", "--original", original, "--port", port("mario"), "--json"});
        ASSERT_EQ(ran.status, 0) << ran.out << ran.err;
        const JsonDocument report(ran.out, "report");
        const auto checks = report.root()["checks"].items(2);
        EXPECT_EQ(checks[0]["routine"].text(), "apply_gravity");
        EXPECT_EQ(checks[1]["routine"].text(), "apply_vertical_wind");
        EXPECT_EQ(checks[1]["status"].text(), "agree");
        EXPECT_FALSE(report.root()["skipped"].items().empty());
    }
}

// A child would inherit each lock that another thread holds as it is forked.
TEST_F(LibraryPort, IsNeverForked) {
    static std::atomic<int> forks = 0;
    ASSERT_EQ(pthread_atfork([] { ++forks; }, nullptr, nullptr), 0);
    ASSERT_EQ(
        run_lockstep({"verify", "sm64/apply_gravity", "--port", port("mario"), "--threads=4", "--cases=400"}).status,
        0);
    EXPECT_EQ(forks, 0);
}

TEST_F(LibraryPort, PlaysWholeFramesOfMario) {
    const Ran ran = run_lockstep({"verify", "sm64/frame", "--port", port("mario_frames"), "--cases=2000"});
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
    EXPECT_THAT(run_lockstep({"test", "tests/recordings/sm64/seed", "--on", port("mario_frames"), "--threads=2"}).out,
                HasSubstr(" 0 failed"));
}

TEST_F(LibraryPort, TakesTheScenesOfAWorldThatMoves) {
    const std::string square =
        R"("vertices": [[-900, 0, -900], [0, 0, 900], [900, 0, -900]], "triangles": [[0, 1, 2]])";
    const std::string world = folder.write("cog.json", fmt::format(R"({{"format": 1, "game": "sm64", {0}, "objects":
        [{{"name": "cog", "position": [0, 50, 0], "angular_velocity": [9, 200, 0], {0}}}]}})",
                                                                   square));
    const Ran ran =
        run_lockstep({"verify", "sm64/frame", "--port", port("mario_frames"), "--cases=2000", "--world", world});
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
    EXPECT_THAT(ran.out, Not(HasSubstr("not ")));
}

TEST_F(LibraryPort, OneBuiltWithTheFirstHeaderStillRuns) {
    EXPECT_EQ(run_lockstep(fall("version 1", {"--cases=100"})).status, 0);
}

TEST_F(LibraryPort, ACheckpointRestsOnTheLibraryAndNotOnItsHost) {
    const Game& game = find_game("sonic1");
    const FileCrcs files = files_of_port(port("fall"), game, game.routine("object_fall"));
    EXPECT_THAT(files, ::testing::Contains(::testing::Key(::testing::EndsWith("/fall.so"))));
    EXPECT_THAT(files, ::testing::Each(::testing::Key(HasSubstr("libraries/"))));
}

TEST_F(LibraryPort, AMissedWrapShowsAndItsSavedCaseReplays) {
    const Ran ran = run_lockstep(fall("no wrap", {"--json", "--save", folder.path()}));
    ASSERT_EQ(ran.status, 1) << ran.err;
    const JsonDocument report(ran.out, "report");
    const JsonNode field = report.root()["checks"].items(1)[0]["difference"]["fields"].items(1)[0];
    EXPECT_EQ(field["name"].text(), "y_speed");
    EXPECT_EQ(field["port"].integer() - field["original"].integer(), 65536);

    const Words replay{"test", folder.path(), "--on", port("fall")};
    EXPECT_EQ(run_lockstep(replay).status, 1);
    EXPECT_EQ(run_lockstep(with_fault("none", replay, {})).status, 0);
}

TEST_F(LibraryPort, SaysWhyItTrapped) {
    const Ran ran = run_lockstep(fall("trap"));
    EXPECT_EQ(ran.status, 1) << ran.err;
    EXPECT_THAT(ran.out, HasSubstr("the floor gave way"));
}

TEST_F(LibraryPort, WhatIsNotSetIsReportedAsNotCompared) {
    const Ran ran = run_lockstep(fall("one field", {"--json"}));
    ASSERT_EQ(ran.status, 0) << ran.err;
    const JsonDocument report(ran.out, "report");
    Words names;
    for (const JsonNode& name : report.root()["checks"].items(1)[0]["not_compared"].items()) {
        names.emplace_back(name.text());
    }
    EXPECT_THAT(names, ::testing::IsSupersetOf({"x", "x_sub", "y", "y_sub", "exit"}));
    EXPECT_THAT(names, Not(::testing::Contains("y_speed")));
    EXPECT_EQ(run_lockstep(tiles("position only")).status, 0);
    expect_refusal(fall("no fields"), {"nothing would be compared"});
}

/// The other cases still run, and are reported.
void expect_crash(const Words& arguments, const Words& parts) {
    const Ran ran = run_lockstep(arguments);
    EXPECT_EQ(ran.status, 2) << ran.err;
    EXPECT_THAT(ran.out, Not(::testing::AnyOf(HasSubstr("1 agree"), HasSubstr(R"("agree")"))));
    for (const std::string& part : parts) {
        EXPECT_THAT(ran.err, HasSubstr(part));
    }
}

TEST_F(LibraryPort, EveryWayOfDyingIsReportedWithItsCase) {
    for (const auto& [fault, cause] : {std::pair{"null", "crashed with SIGSEGV"},
                                       {"overflow", "crashed with SIGSEGV"},
                                       {"abort", "crashed with SIGABRT"},
                                       {"exit", "called exit(0)"},
                                       {"_exit", "called exit(0)"},
                                       {"hang", "did not return within 1 s"}}) {
        SCOPED_TRACE(fault);
        const std::string timeout = fault == std::string("hang") ? "1" : "60";
        expect_crash(fall(fault, {"--json", "--threads", "2", "--timeout", timeout}),
                     {port("fall"), cause, "sonic1/object_fall", R"("y_speed": 32767})"});
        EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a process is left";
    }
    expect_crash(tiles("abort"), {"SIGABRT", "tonypa/frame", "frame: ", R"("y_speed": -14)"});
}

TEST_F(LibraryPort, AMisusedRequestIsReportedWithItsCase) {
    for (const auto& [fault, cause] : {std::pair{"error", "too fast"},
                                       {"field", R"(did you mean "y_speed"?)"},
                                       {"float", "x is i16"},
                                       {"index", "x has no element 1"},
                                       {"no name", "NULL"},
                                       {"exit name", R"(did you mean "return"?)"},
                                       {"skip", "lockstep_skip cannot be used in a routine"},
                                       {"more fields", "has x_speed"}}) {
        expect_crash(fall(fault, {"--threads", "1"}), {cause, R"("y_speed": 32767})"});
    }
    expect_refusal(tiles("array"), {R"(did you mean "solid"?)"});
    expect_refusal(tiles("loading"), {"adapter"});
    const std::string cavern = scenario("manic-miner", "tests/recordings/manic-miner/worlds/flat.json");
    expect_echo(cavern, "part", "sets part of attributes, but not attributes[1]");
    expect_echo(cavern, "throw", "threw an exception: out of rings");
}

TEST_F(LibraryPort, AFileThatIsNoPortIsRefusedWithTheCause) {
    const auto verify = [](const std::string& side) { return Words{"verify", "--port", side}; };
    expect_refusal(verify("lib:" + folder / "absent.so"), {"absent.so", "No such file"});
    expect_refusal(verify("lib:" + folder.write("text.so", std::string(100, 'a'))), {"text.so", "invalid ELF header"});
    expect_refusal(verify(port("not_a_port")), {"exports no lockstep_hello"});
    expect_refusal(verify("lib:"), {"lib:FILE"});
    expect_refusal({"verify", "sm64", "--port", port("fall")}, {"nothing of sm64"});
    expect_refusal(fall("version"), {"version 3", "version 2"});
    expect_refusal(fall("routine"), {R"(did you mean "object_fall"?)"});
    expect_refusal(fall("no function"), {"has no function"});
    expect_refusal(fall("no start"), {"only one of `start` and `step`"});
    expect_refusal(fall("hello error"), {"no assets"});
    expect_refusal(fall("hello crash"), {"SIGSEGV", "being loaded"});
}

TEST_F(LibraryPort, ABareNameIsAFileInTheCurrentFolder) {
    const auto before = std::filesystem::current_path();
    std::filesystem::current_path(PORT_LIBRARIES);
    EXPECT_EQ(run_lockstep({"verify", "--port", "lib:fall.so"}).status, 0);
    std::filesystem::current_path(before);
}

TEST_F(LibraryPort, WhatItPrintsGoesToStandardError) {
    ::testing::internal::CaptureStdout();
    ::testing::internal::CaptureStderr();
    std::cout << "unflushed";
    const int logging = run_lockstep(fall("log")).status;
    run_lockstep(fall("null"));
    const std::string err = ::testing::internal::GetCapturedStderr();
    EXPECT_EQ(::testing::internal::GetCapturedStdout(), "unflushed");
    EXPECT_EQ(logging, 0);
    EXPECT_THAT(err, HasSubstr("a line for the log"));
    EXPECT_THAT(err, HasSubstr("last words"));
    EXPECT_THAT(err, Not(HasSubstr("unflushed")));
}

TEST_F(LibraryPort, AnEngineWithGlobalsGivesTheSameAtAnyThreadCount) {
    for (const auto& [fault, status] : {std::pair{"none", 0}, {"low jump", 1}, {"skip odd", 0}, {"abort", 2}}) {
        const Ran alone = run_lockstep(tiles(fault, {"--json", "--threads", "1"}));
        const Ran together = run_lockstep(tiles(fault, {"--json", "--threads", "4"}));
        EXPECT_EQ(alone.status, status) << fault << alone.err;
        EXPECT_EQ(together.out, alone.out);
        EXPECT_EQ(together.err, alone.err);
    }
}

TEST_F(LibraryPort, SkipsAreListedAndNeverAPassAlone) {
    EXPECT_THAT(run_lockstep(tiles("skip odd")).out, HasSubstr("an awkward width"));
    expect_refusal(tiles("skip all"), {"nothing was compared"});
}

TEST_F(LibraryPort, RunsAndReplaysScenarios) {
    const std::string trace = run_lockstep({"run", landing}).out;
    EXPECT_EQ(run_lockstep({"run", landing, "--on", port("tiles")}).out, trace);

    folder.write("shaft.json", R"({"format": 1, "game": "tonypa", "rows": ["...", "...", "...", "...", "..."]})");
    const std::string jump = folder.write("case.json", R"({"format": 1, "game": "tonypa", "world": "shaft.json",
        "start": {"y": 140}, "inputs": [{"frames": 5, "buttons": ["jump"]}]})");
    folder.write("case.csv", run_lockstep({"run", jump}).out);
    const Words replay{"test", jump, "--on", port("tiles")};
    EXPECT_EQ(run_lockstep(replay).status, 0);
    EXPECT_EQ(run_lockstep(with_fault("low jump", replay, {})).status, 1);
    expect_refusal(with_fault("abort", {"test", "--on", port("tiles")}, {folder.path()}),
                   {"SIGABRT", "frame: 3", jump});
}

TEST_F(LibraryPort, IsServedAndItsCrashReachesTheOtherEnd) {
    const std::string served = "exec:'" LOCKSTEP_PROGRAM "' serve --on ";
    const Words verify{"verify", "--cases", "500", "--port"};
    EXPECT_EQ(run_lockstep(with_fault("log", verify, {served + port("fall")})).status, 0);
    EXPECT_EQ(run_lockstep(with_fault("none", verify, {served + port("tiles")})).status, 0);
    expect_crash(with_fault("exit", verify, {served + port("fall")}), {"called exit(0)", "sonic1/object_fall"});
}

TEST_F(LibraryPort, IsHandedInputsWorldsAndLevelNames) {
    const std::string world = folder.write("world.json", R"({"format": 1, "game": "sm64", "level": "bob",
        "vertices": [[-4000, 0, -4000], [0, 0, 4000], [4000, 0, -4000]], "triangles": [[0, 1, 2, 56, -7]]})");
    const std::string play = scenario("sm64", world, R"("buttons": ["z"], "stick": [-5, 9], "camera_yaw": -300, )");
    expect_echo(play, "stick", "error: 0 1 -5 9 -300");
    expect_echo(play, "level", "error: bob");
    expect_echo(play, "triangles 4", "[1][6][1][1] holds -7.");
    expect_echo(play, "water_boxes 0", "[0][6][1][1] holds nothing.");
    expect_echo(landing, "level", "error: no level");
}

}  // namespace
}  // namespace lockstep::testing
