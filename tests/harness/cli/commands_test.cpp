// The commands as a user meets them: output, JSON and exit statuses.
#include <filesystem>

#include <fmt/format.h>

#include "formats/file.hpp"
#include "formats/json.hpp"
#include "formats/json_output.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"
#include "support/text.hpp"

namespace lockstep::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class Command : public ::testing::Test {
protected:
    ScratchFolder folder;

    std::string scenario(const std::string& rest, const std::string& game = "sonic1") const {
        const std::string world = std::filesystem::absolute("tests/recordings/" + game + "/worlds/flat.json");
        return folder.write("case.json", fmt::format(R"({{"format": 1, "game": "{}", "world": {}, {}}})", game,
                                                     json_line(world), rest));
    }

    std::string jump() const {
        return scenario(R"("start": {"x": 256, "y": 492}, "inputs": [{"frames": 1}, {"frames": 2, "buttons": ["a"]}])");
    }

    /// Of the jump, against this trace.
    Ran test_against(const std::string& trace) const {
        folder.write("case.csv", trace);
        return run_lockstep({"test", jump(), "--json"});
    }

    const std::string jump_trace = "frame,y,y_speed\n0,492,0\n1,492,0\n2,497,-1664\n3,490,-1608\n";
};

TEST_F(Command, VerifyPrintsTheContractsJson) {
    const Ran ran = run_lockstep({"verify", "sonic1/calc_sine", "sonic1/jump_height", "--cases", "300", "--json"});
    EXPECT_EQ(ran.status, 0);
    const JsonDocument document(ran.out, "output");
    const std::vector<JsonNode> checks = document.root()["checks"].items(2);
    EXPECT_EQ(checks[0]["game"].text(), "sonic1");
    EXPECT_EQ(checks[0]["routine"].text(), "calc_sine");
    EXPECT_EQ(checks[0]["cpu"].text(), "m68000");
    EXPECT_EQ(checks[0]["original"].text(), "stub");
    EXPECT_EQ(checks[0]["port"].text(), "reference");
    EXPECT_EQ(checks[0]["status"].text(), "agree");
    EXPECT_EQ(checks[0]["cases"].integer(), 256);
    EXPECT_TRUE(checks[0]["exhaustive"].boolean());
    EXPECT_TRUE(checks[0]["difference"].is_null());
    EXPECT_TRUE(checks[0]["not_compared"].items().empty());
    EXPECT_EQ(checks[1]["cases"].integer(), 300);
    EXPECT_FALSE(checks[1]["exhaustive"].boolean());
    EXPECT_EQ(checks[1]["branches"]["reached"].integer(), checks[1]["branches"]["total"].integer());
}

TEST_F(Command, ARecordingWithAMisspeltKeyIsNotTakenForAWorld) {
    folder.write("hop.json", R"({"format": 1, "game": "stos-miner", "input": [{"frames": 1}]})");
    folder.write("hop.csv", "frame,x\n0,16\n1,16\n");
    expect_refusal({"test", folder.path()}, {"hop.json", R"(did you mean "inputs")"});
}

TEST_F(Command, ASlipInAnOptionCostsNoRecording) {
    const std::string wrong = replaced(jump_trace, "490", "491");
    const std::string trace = folder.write("case.csv", wrong);
    expect_refusal({"test", jump(), "--update", "--ignore", "y_sped"}, {"y_sped"});
    expect_refusal({"test", jump(), "--junit", trace}, {"not JUnit XML"});
    EXPECT_EQ(read_file(trace), wrong);
}

TEST_F(Command, VerifyListsWhatItSkipsAndRefusesWhatWasAskedForByName) {
    EXPECT_THAT(run_lockstep({"verify", "sonic1", "--cases", "8"}).out, ContainsRegex("skipped[^\n]*\n  sonic1/frame"));
    expect_refusal({"verify", "sonic1/frame"}, {"cannot run sonic1/frame on stub"});
    expect_refusal({"verify", "tonypa"}, {"nothing of tonypa can be compared", "no machine code"});
}

TEST_F(Command, VerifyGivesTheSameResultAtAnyThreadCount) {
    const auto on = [](const char* threads, const char* seed) {
        return replaced(
            run_lockstep({"verify", "sm64/air_step", "--cases=200", "--json", "--threads", threads, "--seed", seed})
                .out,
            fmt::format("\"seed\": {}", seed), "");
    };
    EXPECT_EQ(on("1", "7"), on("3", "7"));
    EXPECT_NE(on("1", "7"), on("1", "8"));
}

TEST_F(Command, ASmallBudgetIsADifferenceAndIsSaved) {
    const Ran ran =
        run_lockstep({"verify", "sonic1/find_floor", "--port", "stub", "--budget", "2", "--save", folder / "new"});
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, HasSubstr("original: reference   port: stub"));
    EXPECT_EQ(run_lockstep({"test", folder / "new", "--on", "stub", "--budget", "2"}).status, 1);
    EXPECT_EQ(run_lockstep({"test", folder / "new", "--on", "stub"}).status, 0);
}

TEST_F(Command, AMisspeltNameGetsTheNearest) {
    expect_refusal({"verfy"}, {"unknown command", "\"verify\"?"});
    expect_refusal({"verify", "sonic"}, {"unknown game", "\"sonic1\"?"});
    expect_refusal({"list", "sonic1/objectfall"}, {"\"object_fall\"?"});
    expect_refusal({"verify", "--port", "stubs"}, {"unknown side", "\"stub\"?"});
    expect_refusal({"verify", "--case", "5"}, {"unknown option", "\"--cases\"?"});
    expect_refusal({"run", scenario(R"("start": {"yspeed": 1})")}, {"case.json: start: unknown field", "\"y_speed\"?"});
    expect_refusal({"run", scenario(R"("input": [])")}, {"case.json: unknown key", "\"inputs\"?"});
    expect_refusal({"run", scenario(R"("inputs": [{"frames": 1}, {"frames": 1, "buttons": ["Left"]}])")},
                   {"case.json: inputs[1].buttons[0]: unknown button", "\"left\"?"});
    expect_refusal({"run", scenario(R"("start": {"action": "jmp"})", "sm64")}, {"start.action", "\"jump\"?"});
}

TEST_F(Command, BadValuesAreRefusedWithTheirPlace) {
    expect_refusal({"run", scenario(R"("start": {"angle": 256})")}, {"start.angle", "from -128 to 255, found 256"});
    expect_refusal({"run", scenario(R"("start": {"x": 1.5})")}, {"start.x", "found 1.5"});
    expect_refusal({"run", scenario(R"("start": {"x": 1e39})", "sm64")}, {"start.x", "32-bit float"});
    expect_refusal({"run", scenario(R"("start": {"x": 1, "x": 2})")}, {"start: the key \"x\" is given twice"});
    expect_refusal({"run", scenario(R"("inputs": [{"frames": 9000000}, {"frames": 9000000}])")},
                   {"inputs[1]", "limit"});
    expect_refusal({"run", scenario(R"("inputs": [{"frames": 1, "stick": [0, 128]}])", "sm64")},
                   {"inputs[0].stick[1]"});
    expect_refusal({"run", scenario("\"about\": " + std::string(70, '[') + std::string(70, ']'))}, {"64 levels"});
    expect_refusal({"run", scenario("\n\"start\": {,}")}, {"case.json", "line 2"});
    expect_refusal({"verify", "--cases", "0"}, {"--cases", "from 1"});
    expect_refusal({"verify", "--seed", "-1"}, {"--seed", "from 0"});
}

TEST_F(Command, FilesThatWillNotDoAreRefusedByName) {
    expect_refusal({"run", folder / "absent.json"}, {"absent.json: cannot read it"});
    expect_refusal({"run", folder.write("a.json", R"({"format": 2, "game": "sonic1"})")},
                   {"format: ", "format 1, not 2"});
    expect_refusal({"run", folder.write("a.json", R"({"format": 1, "game": "sonic1"})")}, {"\"world\" is missing"});
    expect_refusal({"run", folder.write("a.json", R"({"format": 1, "game": "sonic1", "world": "gone.json"})")},
                   {"a.json: world: cannot read", "gone.json"});
    expect_refusal({"verify", "sonic1", "--world", "tests/recordings/sm64/worlds/flat.json"}, {"a world of sm64"});
    expect_refusal({"verify", "--original", "rom:" + folder.write("notes.txt", "hello")}, {"notes.txt: not a ROM"});
    expect_refusal({"test", folder.path() + "/a.json", "--on", "rom:" + folder.write("empty.bin", "")}, {"not a ROM"});

    std::filesystem::resize_file(folder.write("huge.json", ""), largest_file + 1);
    expect_refusal({"run", folder / "huge.json"}, {"limit of 256 MiB"});
}

TEST_F(Command, AUsersTextCannotDriveTheTerminal) {
    const Ran ran = run_lockstep({"run", scenario(R"("start": {"\u001b[2J": 1})")});
    EXPECT_THAT(ran.err, HasSubstr("\\x1B[2J"));
    EXPECT_THAT(ran.err, Not(HasSubstr("\x1B")));
}

TEST_F(Command, AScenarioReadsTheSameHoweverItWasSaved) {
    const std::string clean = run_lockstep({"run", jump()}).out;
    const std::string text =
        "\xEF\xBB\xBF// a note\r\n" + replaced(replaced(read_file(jump()), "256", "256.0"), ", ", ",\r\n");
    EXPECT_THAT(clean, StartsWith("frame,x,x_sub,y,"));
    EXPECT_EQ(run_lockstep({"run", folder.write("case.json", text)}).out, clean);
}

TEST_F(Command, FloatsKeepTheirBits) {
    // The last is just above a tie between two floats, and rounds down if it goes through binary64 first.
    const Ran ran = run_lockstep(
        {"run", scenario(R"("start": {"x": -0, "y": "0x7F800000", "z": 1.00000005960464477539062501})", "sm64")});
    EXPECT_THAT(ran.out, HasSubstr("\n0,-0,0x7F800000,1.00000012,"));
}

TEST_F(Command, RunStopsWithStatusThreeAfterTheRowsBefore) {
    const Ran ran = run_lockstep(
        {"run", scenario(R"("start": {"x": 256, "y": 760, "in_air": 1, "y_speed": 4096}, "inputs": [{"frames": 9}])")});
    EXPECT_EQ(ran.status, 3);
    EXPECT_EQ(std::ranges::count(ran.out, '\n'), 3);
    EXPECT_THAT(ran.err, HasSubstr("stopped at frame 2: out_of_scope"));
}

TEST_F(Command, ExplainShowsOnlyTheChosenFrames) {
    const Ran ran = run_lockstep({"run", jump(), "--explain", "2"});
    EXPECT_THAT(ran.out, StartsWith("frame 2"));
    EXPECT_THAT(ran.out, HasSubstr("y_speed 0 -> -1664"));
    EXPECT_THAT(ran.out, Not(HasSubstr("frame 3")));
    EXPECT_THAT(run_lockstep({"run", jump(), "--explain"}).out, HasSubstr("frame 3"));
    expect_refusal({"run", jump(), "--explain", "7"}, {"from 1 to 3"});
}

TEST_F(Command, TestPassesAnExactTraceAndNamesTheColumnsThatItLacks) {
    const Ran ran = test_against(jump_trace);
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.out, HasSubstr(R"("passed": 1, "failed": 0, "stopped": 0, "frames": 3)"));
    EXPECT_THAT(ran.out, HasSubstr(R"("not_compared": ["acceleration", )"));
}

TEST_F(Command, TestFailsOnOneWrongValue) {
    const Ran ran = test_against(replaced(jump_trace, "-1608", "-1609"));
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(
        ran.out,
        HasSubstr(
            R"({"frame": 3, "fields": [{"name": "y_speed", "before": -1664, "original": -1609, "port": -1608}])"));
}

TEST_F(Command, TestFailsATraceOfAnotherLength) {
    EXPECT_THAT(test_against(replaced(jump_trace, "3,490,-1608\n", "")).out,
                HasSubstr(R"("original": "end", "port": "return")"));
    EXPECT_THAT(test_against(jump_trace + "4,484,-1552\n").out, HasSubstr(R"("original": "return", "port": "end")"));
}

TEST_F(Command, TestTakesColumnNamesAsCompareDoes) {
    EXPECT_EQ(test_against(replaced(jump_trace, "y_speed", "YSpeed")).status, 0);
}

TEST_F(Command, TestPassesOverNoCaseInAFolder) {
    const std::string call =
        R"("game": "sonic1", "routine": "object_fall", "state": {}, "expect": {"state": {"y_speed": 1}, "exit": "return"}})";
    const ScratchFolder other;
    other.write("WRONG.JSON", R"({"format": 1, )" + call);
    std::filesystem::create_directory_symlink(other.path(), folder / "linked");
    std::filesystem::create_directory_symlink(folder.path(), other / "back");
    EXPECT_THAT(run_lockstep({"test", folder.path(), "--json"}).out, HasSubstr(R"("passed": 0, "failed": 1)"));
    folder.write("formless.json", '{' + call);
    EXPECT_THAT(run_lockstep({"test", folder.path()}).err, ContainsRegex("formless.json.*format"));
}

TEST_F(Command, VerifySkipsARoutineWhoseResultsAreAllIgnored) {
    const Ran ran = run_lockstep({"verify", "sonic1", "--ignore", "y_speed", "--cases", "8"});
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.out, HasSubstr("is ignored:\n  sonic1/jump_height"));
}

TEST_F(Command, TestTellsZeroFromMinusZero) {
    const std::string path = scenario(R"("start": {"x": -0.0})", "sm64");
    folder.write("case.csv", "frame,x\n0,0\n");
    EXPECT_THAT(run_lockstep({"test", path}).out, HasSubstr("x differs only in the sign of zero"));
    folder.write("case.csv", "frame;x\n0;-0,0\n");
    EXPECT_EQ(run_lockstep({"test", path}).status, 0);
}

TEST_F(Command, TestAllowsAStopOnlyOnALastRowThatIsOutsideTheModel) {
    const std::string path = scenario(R"("start": {"action": 4872}, "inputs": [{"frames": 2}])", "sm64");
    const auto against = [&](const std::string& rows) {
        folder.write("case.csv", "frame,action\n0,4872\n" + rows);
        return run_lockstep({"test", path, "--json"}).out;
    };
    EXPECT_THAT(against("1,4872\n"), HasSubstr(R"("passed": 0, "failed": 0, "stopped": 1)"));
    EXPECT_THAT(against("1,4872\n2,4872\n"), HasSubstr(R"("failed": 1)"));
    EXPECT_THAT(against("1,205521409\n"), HasSubstr(R"("failed": 1)"));
}

TEST_F(Command, ATraceReadsTheSameHoweverItWasSaved) {
    const std::string clean = test_against(jump_trace).out;
    for (const std::string& saved : {
             "\xEF\xBB\xBF" + replaced(jump_trace, "\n", "\r\n"),
             replaced(jump_trace, "\n", "\r"),
             replaced(replaced(jump_trace, ",", ";"), "492", "492,0"),
             replaced(jump_trace, ",", "\t"),
             "My jump,,\n\n" + replaced(jump_trace, "\n", ",\n,,\n"),
             replaced(jump_trace, "frame,y,y_speed", "\"Frame\", Y , Y Speed"),
             jump_trace.substr(0, jump_trace.size() - 1),
         }) {
        EXPECT_EQ(test_against(saved).out, clean) << saved;
    }
}

TEST_F(Command, ADamagedTraceIsNoVerdict) {
    const auto expect = [&](const std::string& trace, const std::string& message) {
        folder.write("case.csv", trace);
        expect_refusal({"test", jump()}, {"case.csv", message});
    };
    expect("", "header line");
    expect("frame,y\n", "no rows");
    expect("frame\n0\n", "nothing would be compared");
    expect("frame,y_sped\n0,0\n", "\"y_speed\"?");
    expect("frame,y,y\n0,0,0\n", "two columns");
    expect("frame,y\n0,1\n2,492\n", "line 3: expected frame 1");
    expect("frame,y,x\n0,492\n", "line 2: 2 cells");
    expect("frame,y\n0,4g2\n", "line 2: y: expected a whole");
    expect("frame;y\n0;1.000\n", "thousands");
}

TEST_F(Command, TestOfNothingIsNoPass) {
    expect_refusal({"test", folder.path()}, {"nothing was compared"});
    jump();
    expect_refusal({"test", folder.path()}, {"nothing was compared", "no trace"});
    expect_refusal({"test", jump()}, {"case.csv: cannot read it"});
}

TEST_F(Command, ListShowsFieldsExitsAndASampleRequest) {
    EXPECT_THAT(run_lockstep({"list"}).out, HasSubstr("manic-miner/move_willy"));
    const std::string text = run_lockstep({"list", "sonic1/object_fall"}).out;
    EXPECT_THAT(text, ContainsRegex("y_speed +i16 +reads, writes +1/256 px"));
    EXPECT_THAT(text, HasSubstr("exits: return, trap"));
    EXPECT_THAT(text, HasSubstr(R"({"op": "call", "routine": "object_fall", "state": {"x": 0,)"));
    EXPECT_EQ(JsonDocument(run_lockstep({"list", "--json"}).out, "output").root()["games"].items().size(), 5U);
}

TEST_F(Command, InspectSaysWhatAFileIs) {
    EXPECT_THAT(run_lockstep({"inspect", jump(), "--json"}).out,
                StartsWith(R"({"kind": "scenario", "game": "sonic1")"));
    EXPECT_THAT(run_lockstep({"inspect", "tests/recordings/sm64/worlds/flat.json"}).out, ContainsRegex("kind: +world"));
    expect_refusal({"inspect", folder.write("notes.txt", "hello")}, {"notes.txt: not a ROM"});
}

}  // namespace
}  // namespace lockstep::testing
